//! Decodes HTML entities in plain text, and maps offsets back to the source.

const MAX_ENTITY_LENGTH: usize = 34;

/// Entity names of consecutive code points, after the first code point. Only entities that can be
/// part of a word are listed; any other is treated as punctuation.
const NAMED_ENTITIES: [(u32, &str); 9] = [
    (0x27, "apos"),
    (0xad, "shy"),
    (
        0xc0,
        "\
        Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute \
        Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc \
        Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
        ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide \
        oslash ugrave uacute ucirc uuml yacute thorn yuml",
    ),
    (0x152, "OElig oelig"),
    (0x160, "Scaron scaron"),
    (0x17d, "Zcaron zcaron"),
    (
        0x3b1,
        "\
        alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho \
        sigmaf sigma tau upsilon phi chi psi omega",
    ),
    (0x200c, "zwnj zwj"),
    (0x2019, "rsquo"),
];

/// A chunk of text with its entities decoded.
#[derive(Default)]
pub struct DecodedText {
    pub text: String,
    /// The end of each entity, in `text` and in the source.
    ends: Vec<(usize, usize)>,
}

impl DecodedText {
    pub fn decode(&mut self, source: &str) {
        self.text.clear();
        self.ends.clear();
        let mut rest = source;
        while let Some(start) = rest.find('&') {
            self.text.push_str(&rest[..start]);
            // Exports often escape twice, as in `&amp;quot;`.
            let mut name = &rest[start + 1..];
            while let Some(suffix) = name.strip_prefix("amp;") {
                name = suffix;
            }
            rest = &name[self.push_entity(name)..];
            self.ends.push((self.text.len(), source.len() - rest.len()));
        }
        self.text.push_str(rest);
    }

    /// Appends the character of the entity that `name` starts with, or `&` if there is none.
    /// Returns the number of bytes consumed from `name`.
    fn push_entity(&mut self, name: &str) -> usize {
        let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'#';
        let length =
            name.bytes().take(MAX_ENTITY_LENGTH).take_while(|&byte| is_in_name(byte)).count();
        // In "R&D;" and "AT&T;" the ampersand is itself.
        if length < 2 || !name[length..].starts_with(';') {
            self.text.push('&');
            return 0;
        }
        self.text.push(decode_entity(&name[..length]).unwrap_or('|'));
        length + 1
    }

    pub fn get_source_offset(&self, offset: usize) -> usize {
        let before = self.ends.partition_point(|&(end, _)| end <= offset);
        let (end, source_end) = if before == 0 { (0, 0) } else { self.ends[before - 1] };
        source_end + (offset - end)
    }
}

fn decode_entity(name: &str) -> Option<char> {
    let code = match name.as_bytes() {
        [b'#', b'x' | b'X', ..] => u32::from_str_radix(&name[2..], 16).ok(),
        [b'#', ..] => name[1..].parse().ok(),
        b"nbsp" => Some(0xa0),
        b"gt" | b"lt" | b"quot" => None,
        _ => NAMED_ENTITIES.iter().find_map(|(first, names)| {
            Some(first + names.split(' ').position(|listed| listed == name)? as u32)
        }),
    };
    char::from_u32(code?)
}
