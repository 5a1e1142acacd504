//! The vector instructions that only some processors have. Results and work are the same with and without them.

/// Runs `kernel` compiled for AVX2 where the processor has that. Only what is inlined into it gains.
#[inline(always)]
pub fn vectorised<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = x86::Avx2::detect() {
        return avx2.run(kernel);
    }
    kernel()
}

/// As `CellSet::flood`, for rows shorter than a word. None if the processor has no quicker way.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn flood<const N: usize>(cells: &[u64; N], free: &[u64; N], stride: usize) -> Option<[u64; N]> {
    #[cfg(target_arch = "x86_64")]
    if const { N.is_multiple_of(4) } {
        return Some(x86::Avx2::detect()?.flood(cells, free, stride));
    }
    None
}

#[cfg(any(test, feature = "kernels"))]
thread_local! {
    /// Lets a test or a benchmark take the portable paths on any processor.
    pub static IS_PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// `benches/kernels.rs` measures the gain.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;

    /// Proof that the processor has the features.
    pub struct Avx2(());

    impl Avx2 {
        #[inline(always)]
        pub fn detect() -> Option<Self> {
            #[cfg(any(test, feature = "kernels"))]
            if super::IS_PORTABLE.get() {
                return None;
            }
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
        }

        #[inline(always)]
        pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
            // SAFETY: `detect` has found the features that the function is compiled for.
            unsafe { run(kernel) }
        }

        #[inline(always)]
        pub fn flood<const N: usize>(self, cells: &[u64; N], free: &[u64; N], stride: usize) -> [u64; N] {
            // SAFETY: as above.
            unsafe { flood(cells, free, stride as i64) }
        }
    }

    #[target_feature(enable = "avx2,popcnt")]
    fn run<T>(kernel: impl FnOnce() -> T) -> T {
        kernel()
    }

    /// Each lane takes a quarter of the words, one to a vector, so that few carries have to cross lanes.
    #[target_feature(enable = "avx2")]
    fn flood<const N: usize>(cells: &[u64; N], free: &[u64; N], stride: i64) -> [u64; N] {
        let count = N / 4;
        let zero = _mm256_setzero_si256();
        let (mut reached, mut open) = ([zero; N], [zero; N]);
        for at in 0..count {
            let gather = |words: &[u64; N]| {
                let word = |lane: usize| words[lane * count + at] as i64;
                _mm256_setr_epi64x(word(0), word(1), word(2), word(3))
            };
            (reached[at], open[at]) = (gather(cells), gather(free));
        }
        let row = _mm256_set1_epi64x(stride & 63);
        let rest = _mm256_set1_epi64x(-stride & 63);
        let any = |a, b, c, d| _mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, d));
        let step = |cells, carries, free| {
            let (north, south) = (_mm256_srlv_epi64(cells, row), _mm256_sllv_epi64(cells, row));
            let beside = any(north, south, _mm256_srli_epi64::<1>(cells), _mm256_or_si256(cells, carries));
            let entered = _mm256_and_si256(beside, free);
            _mm256_or_si256(entered, _mm256_andnot_si256(_mm256_add_epi64(free, entered), free))
        };
        loop {
            let lower =
                _mm256_blend_epi32::<0x03>(_mm256_permute4x64_epi64::<0x90>(reached[count - 1]), zero);
            let higher = _mm256_blend_epi32::<0xC0>(_mm256_permute4x64_epi64::<0xF9>(reached[0]), zero);
            let old = reached;
            let mut changes = zero;
            for at in 0..count {
                let before = if at == 0 { lower } else { old[at - 1] };
                let after = if at + 1 == count { higher } else { old[at + 1] };
                let carries = any(
                    _mm256_srlv_epi64(before, rest),
                    _mm256_srli_epi64::<63>(before),
                    _mm256_sllv_epi64(after, rest),
                    _mm256_slli_epi64::<63>(after),
                );
                // The first step fills the wait for the carries.
                reached[at] = step(step(old[at], zero, open[at]), carries, open[at]);
                changes = _mm256_or_si256(changes, _mm256_xor_si256(reached[at], old[at]));
            }
            if _mm256_testz_si256(changes, changes) == 1 {
                break;
            }
        }
        let mut words = [0; N];
        for (at, &vector) in reached[..count].iter().enumerate() {
            words[at] = _mm256_extract_epi64::<0>(vector) as u64;
            words[count + at] = _mm256_extract_epi64::<1>(vector) as u64;
            words[2 * count + at] = _mm256_extract_epi64::<2>(vector) as u64;
            words[3 * count + at] = _mm256_extract_epi64::<3>(vector) as u64;
        }
        words
    }
}
