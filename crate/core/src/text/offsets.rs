/// Converts ascending byte offsets of a text to the UTF-16 offsets that JavaScript uses.
pub struct Utf16Offsets<'a> {
    text: &'a [u8],
    bytes: usize,
    units: usize,
}

impl<'a> Utf16Offsets<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), bytes: 0, units: 0 }
    }

    pub fn convert(&mut self, offset: usize) -> u32 {
        let count_units = |&byte: &u8| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0);
        self.units += self.text[self.bytes..offset].iter().map(count_units).sum::<usize>();
        self.bytes = offset;
        self.units as u32
    }
}
