//! Parsers for the values of flags.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use hashlife_engine::{BigInt, BigUint, Point, parse_count};

/// What stands for a `--seed` that is not given.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(())
}

/// `512MiB` or `4G`. Every unit is binary, as memory is.
pub fn bytes(text: &str) -> Result<u64> {
    let size = parse_size::Config::new()
        .with_binary()
        .parse_size(text.trim());
    size.ok()
        .filter(|&size| size > 0)
        .context("write a size like 512MiB or 4G")
}

/// A parser for a count in `range`, in any of a count's spellings: `1024`, `2^10`, `1e3`.
pub fn count_in<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T> + Clone
where
    T: TryFrom<BigUint> + PartialOrd + Display + Clone,
{
    move |text| {
        let count = T::try_from(parse_count(text.strip_prefix('+').unwrap_or(text))?).ok();
        count
            .filter(|count| range.contains(count))
            .with_context(|| format!("it must be from {} to {}", range.start(), range.end()))
    }
}

/// `X,Y`, each a count with an optional minus sign.
pub fn point(text: &str) -> Result<Point> {
    let [x, y] = text.split(',').collect::<Vec<_>>()[..] else {
        bail!("write a point like 10,-20");
    };
    Ok(Point::new(coordinate(x)?, coordinate(y)?))
}

fn coordinate(text: &str) -> Result<BigInt> {
    let Some(rest) = text.trim().strip_prefix('-') else {
        return Ok(parse_count(text)?.into());
    };
    // The sign belongs to the first term alone: -2^64+5 is -(2^64-5).
    let rest = rest.to_ascii_lowercase().replace("e+", "e");
    let flip = |c| match c {
        '+' => '-',
        '-' => '+',
        c => c,
    };
    Ok(-BigInt::from(parse_count(
        &rest.chars().map(flip).collect::<String>(),
    )?))
}

/// `WxH`, or one number for a square.
pub fn size(text: &str) -> Result<(BigUint, BigUint)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text| parse_count(text).ok().filter(|side| *side != BigUint::ZERO);
    side(width)
        .zip(side(height))
        .context("write a size like 640x480")
}

/// `WxH` in pixels.
pub fn pixels(text: &str) -> Result<(u32, u32)> {
    let (width, height) = size(text)?;
    let sides = u32::try_from(width).ok().zip(u32::try_from(height).ok());
    sides.context("that is too many pixels")
}

/// `0.375` or `37.5%`.
pub fn fraction(text: &str) -> Result<f64> {
    let (number, whole) = text
        .trim()
        .strip_suffix('%')
        .map_or((text, 1.0), |number| (number, 100.0));
    let fraction = number
        .trim()
        .parse::<f64>()
        .ok()
        .map(|number| number / whole);
    fraction
        .filter(|f| (0.0..=1.0).contains(f))
        .context("write a fraction from 0 to 1, or a percentage like 35%")
}

/// `90s`, `10min`, `1h 30m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration> {
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    let duration = duration.context("write a time like 30s, 10min or 1h")?;
    ensure!(!duration.is_zero(), "the time must be above zero");
    Ok(duration)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_units_are_binary() {
        assert_eq!(bytes("512MiB").unwrap(), 512 << 20);
        assert_eq!(bytes("4G").unwrap(), 4 << 30);
        assert_eq!(bytes("1.5 gb").unwrap(), 3 << 29);
        assert!(
            ["0", "-1G", "lots", "1e30G"]
                .iter()
                .all(|text| bytes(text).is_err())
        );
    }

    #[test]
    fn a_small_count_has_every_spelling_of_a_large_one() {
        let parse = count_in(2..=1024_u16);
        assert_eq!(
            ["2^10", "1e3", "+7"].map(|text| parse(text).ok()),
            [Some(1024), Some(1000), Some(7)]
        );
        assert!(
            ["1", "2^10+1", "2^64", "x"]
                .iter()
                .all(|text| parse(text).is_err())
        );
    }

    #[test]
    fn a_minus_sign_belongs_to_the_first_term() {
        assert_eq!(point("-2^10+5, 1e3-1").unwrap(), Point::new(-1019, 999));
        assert!(
            ["1", "1,000,2", "a,b", "--1,0"]
                .iter()
                .all(|text| point(text).is_err())
        );
    }

    #[test]
    fn a_fraction_may_be_a_percentage_but_never_above_one() {
        assert_eq!(fraction("37.5%").unwrap(), 0.375);
        assert!(
            ["35", "-0.1", "NaN", "101%"]
                .iter()
                .all(|text| fraction(text).is_err())
        );
    }

    #[test]
    fn a_bare_time_is_in_seconds() {
        assert_eq!(duration("0.5").unwrap(), Duration::from_millis(500));
        assert_eq!(duration("1h 30m").unwrap(), Duration::from_secs(5400));
        assert!(
            ["0", "-1", "inf", "soon"]
                .iter()
                .all(|text| duration(text).is_err())
        );
    }
}
