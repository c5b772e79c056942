//! Raw times to Unix nanoseconds, in exact integer arithmetic.

const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// A counter with a known rate and one known reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clock {
    origin: u64,
    origin_ns: i64,
    /// `ticks` of the counter last `nanos`, in lowest terms.
    nanos: i64,
    ticks: i64,
}

impl Clock {
    /// A counter of `mhz` that read `origin` at the Unix time `origin_ns`. `None` for a rate that
    /// no counter has.
    pub fn counter(mhz: f64, origin: u64, origin_ns: i64) -> Option<Self> {
        // Rates are stated to six decimals, so they are whole in Hz.
        let hz = (mhz * 1e6).round() as i64;
        (1.0..=1e5).contains(&mhz).then(|| {
            let common = gcd(NANOS_PER_SECOND, hz);
            Self { origin, origin_ns, nanos: NANOS_PER_SECOND / common, ticks: hz / common }
        })
    }

    /// A count of nanoseconds that read `origin` at the Unix time `origin_ns`.
    pub fn nanoseconds(origin: u64, origin_ns: i64) -> Self {
        Self { origin, origin_ns, nanos: 1, ticks: 1 }
    }

    /// A count of microseconds from the Unix time `origin_ns`.
    pub fn microseconds_since(origin_ns: i64) -> Self {
        Self { origin: 0, origin_ns, nanos: 1000, ticks: 1 }
    }

    /// The Unix time of a reading, rounded down. It may precede the origin.
    #[inline]
    pub fn ns(&self, reading: u64) -> i64 {
        self.origin_ns.saturating_add(self.duration_ns(reading.wrapping_sub(self.origin) as i64))
    }

    /// How long `ticks` last, rounded down.
    #[inline]
    pub fn duration_ns(&self, ticks: i64) -> i64 {
        match ticks.checked_mul(self.nanos) {
            Some(product) if self.ticks == 1 => product,
            Some(product) => product.div_euclid(self.ticks),
            None => {
                let exact = (i128::from(ticks) * i128::from(self.nanos)).div_euclid(self.ticks.into());
                exact.clamp(i64::MIN.into(), i64::MAX.into()) as i64
            }
        }
    }

    /// The Unix time of the known reading.
    pub fn origin_ns(&self) -> i64 {
        self.origin_ns
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn readings_before_the_origin_round_down() {
        let clock = Clock::counter(48.0, 100, 1000).unwrap();
        assert_eq!([99, 100, 101, 148].map(|tick| clock.ns(tick)), [979, 1000, 1020, 2000]);
        assert_eq!(Clock::counter(0.0, 0, 0), None);
    }

    proptest! {
        #[test]
        fn a_fractional_rate_stays_exact_for_months(ticks in -1i64 << 50..1 << 50) {
            let clock = Clock::counter(49.999001, 1 << 51, 0).unwrap();
            let exact = (i128::from(ticks) * 1_000_000_000).div_euclid(49_999_001);
            prop_assert_eq!(i128::from(clock.ns(((1 << 51) + ticks) as u64)), exact);
        }
    }
}
