//! Keeps what was used most recently, up to a budget.

use std::collections::HashMap;
use std::hash::Hash;

struct Entry<V> {
    value: V,
    cost: usize,
    last_use: u64,
}

pub struct Cache<K, V> {
    entries: HashMap<K, Entry<V>>,
    budget: usize,
    cost: usize,
    clock: u64,
}

/// However large they are, or a scene with two big textures would upload them for every draw.
const ALWAYS_KEPT: usize = 3;

impl<K: Hash + Eq + Copy, V> Cache<K, V> {
    pub fn new(budget: usize) -> Self {
        Cache { entries: HashMap::new(), budget, cost: 0, clock: 0 }
    }

    pub fn get(&mut self, key: &K) -> Option<&V> {
        self.clock += 1;
        let entry = self.entries.get_mut(key)?;
        entry.last_use = self.clock;
        Some(&entry.value)
    }

    pub fn take(&mut self, key: &K) -> Option<V> {
        let entry = self.entries.remove(key)?;
        self.cost -= entry.cost;
        Some(entry.value)
    }

    /// Takes the least recently used value that suits, if at least `spare` others suit too.
    pub fn take_oldest(&mut self, spare: usize, suits: impl Fn(&V) -> bool) -> Option<V> {
        let suitable = || self.entries.iter().filter(|(_, entry)| suits(&entry.value));
        suitable().nth(spare)?;
        let key = *suitable().min_by_key(|(_, entry)| entry.last_use)?.0;
        self.take(&key)
    }

    pub fn insert(&mut self, key: K, value: V, cost: usize) {
        self.insert_over_budget(key, value, cost);
        while self.cost > self.budget && self.take_oldest(ALWAYS_KEPT, |_| true).is_some() {}
    }

    pub fn insert_over_budget(&mut self, key: K, value: V, cost: usize) {
        self.take(&key);
        self.clock += 1;
        self.cost += cost;
        self.entries.insert(key, Entry { value, cost, last_use: self.clock });
    }
}
