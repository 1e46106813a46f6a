//! UAX 29 word segmentation for ASCII, which is several times faster than the general rules.

/// Counts the leading ASCII letters of `bytes`, without a branch per byte.
#[inline(always)]
pub fn count_leading_letters(bytes: &[u8; 16]) -> usize {
    const BYTE_ONES: u64 = u64::MAX / 255;
    let count_in_half = |half: [u8; 8]| {
        let word = u64::from_le_bytes(half);
        let lower = (word | (0x20 * BYTE_ONES)) & (0x7f * BYTE_ONES);
        let from_a = lower + (0x80 - u64::from(b'a')) * BYTE_ONES;
        let past_z = lower + (0x7f - u64::from(b'z')) * BYTE_ONES;
        ((!from_a | past_z | word) & (0x80 * BYTE_ONES)).trailing_zeros() as usize / 8
    };
    let halves = bytes.as_chunks::<8>().0;
    let (first, second) = (count_in_half(halves[0]), count_in_half(halves[1]));
    first + (first / 8) * second
}

/// Returns the length of the first segment of `text`, which is ASCII without spaces. A colon is
/// always a boundary. The first `length` bytes are known to be alphanumeric.
#[inline]
pub fn measure_segment(text: &[u8], mut length: usize) -> usize {
    loop {
        length += text[length..]
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        let is_joined = length > 0
            && match text[length - 1..] {
                [before, b'.' | b'\'', after, ..] if before.is_ascii_alphabetic() => {
                    after.is_ascii_alphabetic()
                }
                [b'0'..=b'9', b'.' | b'\'' | b',' | b';', b'0'..=b'9', ..] => true,
                _ => false,
            };
        if !is_joined {
            return length.max(1);
        }
        length += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ascii_segmentation_matches_icu() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut byte = |_| random.choice(*b"aazAZ019__..'',;-@[`{/\"").unwrap();
            let bytes: [u8; 16] = std::array::from_fn(&mut byte);
            assert_eq!(
                count_leading_letters(&bytes),
                bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()
            );
            let text = str::from_utf8(&bytes).unwrap();
            let expected = crate::text::segmenter::get_rule_segmenter().segment_str(text).nth(1);
            assert_eq!(Some(measure_segment(&bytes, 0)), expected, "{text}");
        }
        assert_eq!(count_leading_letters(b"abcdefghijklmnop"), 16);
        assert_eq!(count_leading_letters(b"abcdefghij\xc3\xa9mnop"), 10);
    }
}
