//! Chance in the choice of schedules. Only `u32`s are drawn, so every platform chooses alike.

use fastrand::Rng;

/// Fixes which schedules are sampled. It has no part in the values that the program draws.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SamplerSeed(pub u64);

impl SamplerSeed {
    pub(crate) fn rng(self) -> Rng {
        Rng::with_seed(self.0)
    }
}

pub(crate) fn draw<T: Copy>(rng: &mut Rng, among: &[T]) -> T {
    among[rng.u32(0..among.len() as u32) as usize]
}
