//! Values named by a hash of their content, which cross to another process only once.

use std::any::{Any, type_name};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, Weak};
use std::{fmt, mem};

use foldhash::fast::FixedState;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_128;

/// A hash of content. Equal values get equal ids in every process and every cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Id(#[serde(with = "serde_bytes")] [u8; 16]);

/// An id is a hash already, so its low bits will do.
impl Hash for Id {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u128::from_le_bytes(self.0) as u64);
    }
}

impl Id {
    pub fn of(value: &impl Serialize) -> Id {
        Id::of_bytes(&to_bytes(value))
    }

    pub fn of_bytes(bytes: &[u8]) -> Id {
        Id(xxh3_128(bytes).to_le_bytes())
    }

    /// The id of a chain that goes on with `next`.
    pub fn then(self, next: Id) -> Id {
        Id::of_bytes([self.0, next.0].as_flattened())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_le_bytes(self.0))
    }
}

/// An immutable value with its id.
#[derive(Debug)]
pub struct Shared<T> {
    id: Id,
    value: Arc<T>,
}

impl<T> Shared<T> {
    pub fn new(value: T) -> Self
    where
        T: Serialize,
    {
        Shared::with_id(Id::of(&value), value)
    }

    /// For a value that has a quicker way to hash its content.
    pub fn with_id(content: Id, value: T) -> Self {
        Shared { id: content.then(Id::of_bytes(type_name::<T>().as_bytes())), value: Arc::new(value) }
    }

    pub fn id(&self) -> Id {
        self.id
    }

    /// The value, if nothing else holds it.
    pub fn into_inner(self) -> Option<T> {
        Arc::into_inner(self.value)
    }

    /// Whether serialising it now would write its content.
    pub fn is_unsent(&self) -> bool {
        SENT.with_borrow(|sent| sent.as_ref().is_some_and(|sent| !sent.contains(&self.id)))
    }
}

impl<T: Default + Serialize> Default for Shared<T> {
    fn default() -> Self {
        Shared::new(T::default())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared { id: self.id, value: self.value.clone() }
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

pub type IdSet = HashSet<Id, FixedState>;
/// A writer forgets what it has sent past so many values, since the reader will have dropped most of them.
const MOST_REMEMBERED: usize = 1 << 18;

type AnyValue = dyn Any + Send + Sync;

/// The values that a reader has been sent. It keeps those that recent messages referred to, and all that they contain.
#[derive(Default)]
pub struct Store {
    known: HashMap<Id, Weak<AnyValue>, FixedState>,
    named: Vec<Arc<AnyValue>>,
    named_before: Vec<Arc<AnyValue>>,
}

impl Store {
    /// Drops what nothing has needed since this was last called.
    pub fn age(&mut self) {
        self.named_before = mem::take(&mut self.named);
        self.known.retain(|_, value| value.strong_count() > 0);
    }

    fn take_in<T: Send + Sync + 'static>(&mut self, id: Id, content: Option<T>) -> Option<Arc<T>> {
        let value = self.known.get(&id).and_then(Weak::upgrade).or_else(|| {
            let value: Arc<AnyValue> = Arc::new(content?);
            self.known.insert(id, Arc::downgrade(&value));
            Some(value)
        })?;
        self.named.push(value.clone());
        value.downcast().ok()
    }
}

// serde passes no context, so `encode` and `decode` lend theirs through these.
thread_local! {
    static SENT: RefCell<Option<IdSet>> = const { RefCell::new(None) };
    static RECEIVED: RefCell<Store> = RefCell::default();
}

/// Serialises with each shared value as its id alone.
pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("our values have a known length")
}

/// Serialises with the content of each shared value that is not yet in `sent`, and adds it there.
pub fn encode(value: &impl Serialize, sent: &mut IdSet) -> Vec<u8> {
    if sent.len() > MOST_REMEMBERED {
        sent.clear();
    }
    SENT.set(Some(mem::take(sent)));
    let bytes = to_bytes(value);
    *sent = SENT.take().unwrap_or_default();
    bytes
}

/// Reads what `encode` wrote. `None` if it is damaged, or names a value that `store` lacks.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], store: &mut Store) -> Option<T> {
    RECEIVED.set(mem::take(store));
    let value = postcard::from_bytes(bytes).ok();
    *store = RECEIVED.take();
    value
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return serializer.collect_str(&self.id);
        }
        let is_new = SENT.with_borrow_mut(|sent| sent.as_mut().is_some_and(|sent| sent.insert(self.id)));
        (self.id, is_new.then_some(&*self.value)).serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned + Send + Sync + 'static> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (id, content) = <(Id, Option<T>)>::deserialize(deserializer)?;
        let value = RECEIVED.with_borrow_mut(|store| store.take_in(id, content));
        Ok(Shared { id, value: value.ok_or_else(|| D::Error::custom("missing"))? })
    }
}
