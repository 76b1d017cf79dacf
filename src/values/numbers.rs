//! A run of numbers of one type, as GL stores them.

use bytemuck::pod_read_unaligned as read;
use serde::{Deserialize, Serialize};

use super::constants::*;
use super::shared::{Id, Shared};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numbers {
    pub scalar: Scalar,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl Numbers {
    pub fn count(&self) -> usize {
        self.bytes.len() / self.scalar.bytes()
    }

    pub fn get(&self, index: usize) -> f64 {
        let size = self.scalar.bytes();
        let bytes = &self.bytes[index * size..][..size];
        match self.scalar {
            BYTE => read::<i8>(bytes).into(),
            UNSIGNED_BYTE => bytes[0].into(),
            SHORT => read::<i16>(bytes).into(),
            UNSIGNED_SHORT => read::<u16>(bytes).into(),
            INT => read::<i32>(bytes).into(),
            UNSIGNED_INT => read::<u32>(bytes).into(),
            FLOAT => read::<f32>(bytes).into(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// The numbers as indices, with `None` for the type's largest value, which restarts a strip.
    pub fn indices(&self) -> impl Iterator<Item = Option<u32>> {
        let restart = self.restart_index();
        self.iter().map(move |index| Some(index as u32).filter(|index| *index != restart))
    }

    pub fn restart_index(&self) -> u32 {
        u32::MAX >> (32 - 8 * self.scalar.bytes())
    }

    pub fn id(&self) -> Id {
        Id::of_bytes(&self.bytes).then(Id::of(&self.scalar))
    }

    pub fn share(self) -> Shared<Numbers> {
        Shared::with_id(self.id(), self)
    }
}
