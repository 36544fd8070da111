//! Tells quickly that a key occurs only once. Few items have twins, and a map of them all would
//! take longer to fill than the rest of the ledger.

pub struct Sieve {
    /// For each of 32 slots, a bit for "seen" and above it one for "seen again".
    words: Vec<u64>,
}

impl Sieve {
    /// `keys` are hashes, and there are about `count` of them.
    pub fn new(keys: impl Iterator<Item = u64>, count: usize) -> Self {
        let mut sieve = Self { words: vec![0; (count / 2).next_power_of_two()] };
        for key in keys {
            let (at, seen) = sieve.slot(key);
            sieve.words[at] |= seen | (sieve.words[at] & seen) << 1;
        }
        sieve
    }

    fn slot(&self, key: u64) -> (usize, u64) {
        ((key / 32) as usize & (self.words.len() - 1), 1 << (key % 32 * 2))
    }

    /// True for every key that occurs twice, and for a few that do not.
    pub fn may_repeat(&self, key: u64) -> bool {
        let (at, seen) = self.slot(key);
        self.words[at] & seen << 1 != 0
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn repeats_are_caught_and_single_keys_pass() {
        let sieve = super::Sieve::new([31, 7, 31, 31, 40].into_iter(), 5);
        assert_eq!([31, 7, 40].map(|key| sieve.may_repeat(key)), [true, false, false]);
    }
}
