//! Holds a notebook's variables between cells, under the names that evcxr's generated code calls.
//!
//! evcxr would compile a store of its own into every cell, and that hash map takes longer to build than the cell.

use std::alloc::Layout;
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

pub const USER_ERROR_OCCURRED: &str = "EVCXR_ERROR_OCCURRED";

#[derive(Default)]
pub struct VariableStore {
    values: HashMap<String, Box<dyn Any>>,
    /// For a value of the user's own type, a hash of how that was defined when the value was stored.
    stamps: HashMap<String, String>,
}

/// Whether a variable can still be used. If not, tells the user and evcxr.
fn survives(name: &str, has_changed: bool) -> bool {
    if has_changed {
        eprintln!("The variable `{name}` was lost, because its type was defined anew.");
        println!("EVCXR_VARIABLE_CHANGED_TYPE:{name}");
    }
    !has_changed
}

#[inline(never)]
pub fn create_variable_store() -> *mut VariableStore {
    Box::into_raw(Box::default())
}

impl VariableStore {
    #[inline(never)]
    pub fn put_variable<T: 'static>(&mut self, name: &str, value: T) {
        self.put(name, Box::new(value));
    }

    /// Stores a variable's old value, if the cell failed before it stored a new one.
    #[inline(never)]
    pub fn keep<T: 'static>(&mut self, name: &str, old: T) {
        if !self.has(name) {
            self.put_variable(name, old);
        }
    }

    #[inline(never)]
    pub fn check_variable<T: 'static>(&mut self, name: &str) -> bool {
        self.check(name, const { TypeId::of::<T>() }, const { Layout::new::<T>() })
    }

    #[inline(never)]
    pub fn take_variable<T: 'static>(&mut self, name: &str) -> T {
        match self.take(name).downcast() {
            Ok(value) => *value,
            Err(_) => panic!("a variable changed its type after it was checked"),
        }
    }

    #[inline(never)]
    pub fn stamp(&mut self, name: &str, stamp: &str) {
        self.stamps.insert(name.into(), stamp.into());
    }

    #[inline(never)]
    pub fn check_stamp(&self, name: &str, stamp: &str) -> bool {
        survives(name, self.stamps.get(name).is_some_and(|old| old != stamp))
    }

    pub fn lazy_arc<T: 'static>(&mut self, name: &str, create: impl FnOnce() -> T) -> Arc<T> {
        let value = if self.has(name) { self.take_variable(name) } else { Arc::new(create()) };
        self.put_variable(name, value.clone());
        value
    }

    #[inline(never)]
    fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    #[inline(never)]
    fn put(&mut self, name: &str, value: Box<dyn Any>) {
        self.values.insert(name.into(), value);
    }

    #[inline(never)]
    fn take(&mut self, name: &str) -> Box<dyn Any> {
        self.values.remove(name).unwrap_or_else(|| panic!("variable `{name}` is gone"))
    }

    #[inline(never)]
    fn check(&self, name: &str, ty: TypeId, layout: Layout) -> bool {
        // A type that a macro defines has no stamp, and only its size can tell of a change.
        let differs = |value: &dyn Any| (value.type_id(), Layout::for_value(value)) != (ty, layout);
        survives(name, self.values.get(name).is_some_and(|value| differs(&**value)))
    }
}
