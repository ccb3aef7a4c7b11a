//! The order of a list, of which each script and each key has only a part.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

/// Paths or names of units, and which of them is known to come before which.
#[derive(Default)]
pub(super) struct Order {
    numbers: HashMap<String, usize>,
    /// For each name by its number, those that follow it directly.
    followers: Vec<Vec<usize>>,
}

impl Order {
    pub(super) fn note<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        let mut previous = None::<usize>;
        for name in names {
            let number = *self.numbers.entry(name.into()).or_insert(self.followers.len());
            self.followers.resize(self.numbers.len(), Vec::new());
            if let Some(previous) = previous.replace(number).filter(|&it| it != number) {
                self.followers[previous].push(number);
            }
        }
    }

    /// Sorts `items` so that all that was noted holds. Otherwise what was noted first comes first.
    pub(super) fn sort<T>(&self, items: &mut [T], name: impl Fn(&T) -> &str) {
        let mut waits = vec![0_usize; self.followers.len()];
        self.followers.iter().flatten().for_each(|&follower| waits[follower] += 1);
        let mut ready: BinaryHeap<_> =
            (0..waits.len()).filter(|&number| waits[number] == 0).map(Reverse).collect();
        let mut ranks = vec![usize::MAX; waits.len()];
        for rank in 0.. {
            let Some(Reverse(number)) = ready.pop() else { break };
            ranks[number] = rank;
            for &follower in &self.followers[number] {
                waits[follower] -= 1;
                ready.extend((waits[follower] == 0).then_some(Reverse(follower)));
            }
        }
        items.sort_by_cached_key(|it| {
            self.numbers.get(name(it)).map_or(usize::MAX, |&it| ranks[it])
        });
    }
}
