//! Times in microseconds, which have more digits than an `f64` holds.

/// A spreadsheet keeps this many digits of a number.
const SPREADSHEET_DIGITS: u32 = 15;

/// Decimal microseconds as nanoseconds, exactly. A spreadsheet may have put in an exponent.
///
/// ```
/// use npulake_format::exported::parse_micros;
///
/// assert_eq!(parse_micros(b"1736412474730296.625"), Some(1_736_412_474_730_296_625));
/// assert_eq!(parse_micros(b"0.60053125"), Some(601));
/// assert_eq!(parse_micros(b"1.69512E+15"), Some(1_695_120_000_000_000_000));
/// assert_eq!(parse_micros(b"N/A"), None);
/// ```
pub fn parse_micros(text: &[u8]) -> Option<i64> {
    let (is_negative, text) = text.strip_prefix(b"-").map_or((false, text), |rest| (true, rest));
    let (mut digits, mut power, mut is_fraction, mut is_empty) = (0_u64, 3_i32, false, true);
    for (index, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' if digits < u64::MAX / 10 => {
                (digits, is_empty) = (digits * 10 + u64::from(byte - b'0'), false);
                power = power.checked_sub(is_fraction.into())?;
            }
            b'0'..=b'9' if is_fraction => {}
            b'.' if !is_fraction => is_fraction = true,
            b'e' | b'E' => {
                power = power.checked_add(str::from_utf8(&text[index + 1..]).ok()?.parse().ok()?)?;
                break;
            }
            _ => return None,
        }
    }
    let scale = 10_u64.checked_pow(power.unsigned_abs());
    let ns = match power {
        0.. => digits.checked_mul(scale?)?,
        _ => scale.map_or(0, |scale| digits / scale + u64::from(digits % scale >= scale / 2)),
    };
    i64::try_from(ns).ok().filter(|_| !is_empty).map(|ns| if is_negative { -ns } else { ns })
}

/// If a time looks as a spreadsheet leaves it, the nanoseconds to which it seems rounded. One in
/// ten whole microseconds does by chance, so judge a file by all of its times.
pub fn rounding_of(text: &[u8], time_ns: i64) -> Option<i64> {
    let kept = 10_i64.pow(time_ns.checked_ilog10()?.checked_sub(SPREADSHEET_DIGITS - 1)?);
    let prints_nanoseconds = text.len() > 4 && text[text.len() - 4] == b'.';
    if kept <= 1000 || time_ns % kept != 0 || prints_nanoseconds {
        return None;
    }
    std::iter::successors(Some(kept), |unit| unit.checked_mul(10)).take_while(|unit| time_ns % unit == 0).last()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_long_number_with_few_digits_looks_rounded() {
        let rounding = |text: &str| rounding_of(text.as_bytes(), parse_micros(text.as_bytes()).unwrap());
        assert_eq!(rounding("1736408883704640"), Some(10_000));
        assert_eq!(rounding("1.69512E+15"), Some(10_000_000_000_000));
        for exact in ["1736408883704643", "1736408883704640.000", "1736408883704640.5", "5000", "0"] {
            assert_eq!(rounding(exact), None, "{exact}");
        }
    }

    proptest! {
        #[test]
        fn every_nanosecond_survives(ns in 0..i64::MAX) {
            prop_assert_eq!(parse_micros(format!("{}.{:03}", ns / 1000, ns % 1000).as_bytes()), Some(ns));
        }

        #[test]
        fn agrees_with_floats_and_never_panics(text in "-?[0-9]{0,22}\\.?[0-9]{0,22}([eE][-+]?[0-9]{1,11})?") {
            if let Some(ns) = parse_micros(text.as_bytes()) {
                let expected = text.parse::<f64>().unwrap() * 1e3;
                prop_assert!((ns as f64 - expected).abs() <= 0.501 + expected.abs() * 1e-12);
            }
        }
    }
}
