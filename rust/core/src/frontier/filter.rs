//! The two forms of filter in which the archive keeps one shard of a layer.

use super::{KeyList, Pool};
use crate::algorithms::Width;
use crate::runtime::Stop;

const KEYS_PER_BUCKET: usize = 16;
/// In a Bloom filter.
const KEYS_PER_WORD: usize = 4;

#[derive(Clone, Copy)]
pub enum FilterForm {
    /// Each bucket is a word, in which each of its keys sets four bits. It accepts one other key in 200.
    Bloom,
    /// The form of saved searches: first where each bucket begins, two to a word, then the keys'
    /// fingerprints, four to a word. It is slower, and accepts one other key in 4,000.
    Fingerprints,
}

impl FilterForm {
    /// The quicker form that will do, if a position has at most so many successors. On the way back
    /// a false positive is expanded too, and must lead to less than one more.
    pub fn for_successors(most: usize) -> Self {
        if most < 200 { Self::Bloom } else { Self::Fingerprints }
    }

    /// The number of buckets, and the filter's words.
    pub fn build(
        self,
        shard: &KeyList,
        width: impl Width,
        pool: &Pool,
    ) -> Result<(usize, Vec<u64>), Stop> {
        let count = shard.words() / width.words();
        if let Self::Bloom = self {
            let mut words = vec![0; count / KEYS_PER_WORD + 1];
            let buckets = words.len();
            hashes(shard, width, pool, |hash| words[bucket_of(hash, buckets)] |= bloom_bits(hash))?;
            return Ok((buckets, words));
        }
        let buckets = count / KEYS_PER_BUCKET + 1;
        let mut starts = vec![0u32; (buckets + 1).next_multiple_of(2)];
        let mut fingerprints = vec![0u16; count.next_multiple_of(4)];
        hashes(shard, width, pool, |hash| starts[bucket_of(hash, buckets)] += 1)?;
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        hashes(shard, width, pool, |hash| {
            let start = &mut starts[bucket_of(hash, buckets)];
            *start -= 1;
            fingerprints[*start as usize] = hash as u16;
        })?;
        let starts = starts.as_chunks().0.iter().map(|&[a, b]| u64::from(a) | u64::from(b) << 32);
        let fingerprints = fingerprints.as_chunks::<4>().0.iter();
        let fingerprints =
            fingerprints.map(|four| four.iter().rfold(0, |word, &it| word << 16 | u64::from(it)));
        Ok((buckets, starts.chain(fingerprints).collect()))
    }

    /// Whether the filter made of these words accepts the key that has this hash.
    #[inline(always)]
    pub fn holds(self, hash: u64, buckets: usize, word: impl Fn(usize) -> u64) -> bool {
        let bucket = bucket_of(hash, buckets);
        if let Self::Bloom = self {
            return bloom_bits(hash) & !word(bucket) == 0;
        }
        let bound = |bucket: usize| (word(bucket / 2) >> (bucket % 2 * 32)) as u32 as usize;
        let (words, first) =
            (bound(bucket) / 4..bound(bucket + 1).div_ceil(4), (buckets + 1).div_ceil(2));
        words.fold(false, |found, at| found | has_fingerprint(word(first + at), hash as u16))
    }
}

fn hashes(
    shard: &KeyList,
    width: impl Width,
    pool: &Pool,
    mut visit: impl FnMut(u64),
) -> Result<(), Stop> {
    shard.visit(pool, |keys| {
        keys.chunks_exact(width.words()).for_each(|key| visit(width.hash(key)));
        Ok(())
    })
}

#[inline(always)]
fn bucket_of(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

/// They come from the parts of the hash that choose neither the shard nor the bucket.
#[inline(always)]
fn bloom_bits(hash: u64) -> u64 {
    [0, 6, 28, 34].into_iter().fold(0, |bits, shift| bits | 1 << ((hash >> shift) % 64))
}

/// Whether one of the word's four fingerprints is this one.
fn has_fingerprint(word: u64, fingerprint: u16) -> bool {
    const EACH: u64 = 0x0001_0001_0001_0001;
    let differences = word ^ (EACH * u64::from(fingerprint));
    differences.wrapping_sub(EACH) & !differences & (EACH << 15) != 0
}
