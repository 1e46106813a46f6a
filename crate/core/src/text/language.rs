//! The languages with built-in rules.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

/// ISO 639-1 code, aliases and stemmer. Language detection breaks ties in this order.
const LANGUAGES: &[(&str, &str, Option<Algorithm>)] = &[
    ("en", "english eng", Some(Algorithm::English)),
    ("es", "spanish spa español", Some(Algorithm::Spanish)),
    ("fr", "french fra fre français", Some(Algorithm::French)),
    ("de", "german deu ger deutsch", Some(Algorithm::German)),
    ("pt", "portuguese por português", Some(Algorithm::Portuguese)),
    ("it", "italian ita italiano", Some(Algorithm::Italian)),
    ("nl", "dutch nld dut nederlands", Some(Algorithm::Dutch)),
    ("ru", "russian rus русский", Some(Algorithm::Russian)),
    ("zh", "chinese zho chi cmn 中文", None),
    ("ja", "japanese jpn 日本語", None),
    ("ko", "korean kor 한국어", None),
    ("ar", "arabic ara", Some(Algorithm::Arabic)),
    ("hi", "hindi hin", None),
    ("tr", "turkish tur türkçe", Some(Algorithm::Turkish)),
    ("pl", "polish pol polski", None),
    ("sv", "swedish swe svenska", Some(Algorithm::Swedish)),
    ("da", "danish dan dansk", Some(Algorithm::Danish)),
    ("no", "norwegian nor nb nob nn nno norsk", Some(Algorithm::Norwegian)),
    ("fi", "finnish fin suomi", Some(Algorithm::Finnish)),
    ("cs", "czech ces cze", None),
    ("sk", "slovak slk slo", None),
    ("hu", "hungarian hun magyar", Some(Algorithm::Hungarian)),
    ("ro", "romanian ron rum", Some(Algorithm::Romanian)),
    ("el", "greek ell gre", Some(Algorithm::Greek)),
    ("uk", "ukrainian ukr", None),
    ("bg", "bulgarian bul", None),
    ("hr", "croatian hrv bs bosnian", None),
    ("ca", "catalan cat català", None),
    ("he", "hebrew heb", None),
    ("fa", "persian fas per farsi", None),
    ("ur", "urdu urd", None),
    ("bn", "bengali ben bangla", None),
    ("ta", "tamil tam", Some(Algorithm::Tamil)),
    ("th", "thai tha", None),
    ("vi", "vietnamese vie", None),
    ("id", "indonesian ind ms malay", None),
    ("sw", "swahili swa", None),
    ("az", "azerbaijani aze", None),
];

/// A language with a stop list, and optionally case rules and a stemmer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Language(pub(super) u8);

impl Language {
    pub const ENGLISH: Self = Self(0);
    pub(super) const COUNT: usize = LANGUAGES.len();

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Parses a tag or name such as `de`, `pt-BR`, `deu` or `German`.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(language) = Self::all().find(|language| language.code() == name) {
            return Some(language);
        }
        let primary = name.trim().split(['-', '_']).next()?.to_lowercase();
        Self::all().find(|language| {
            let (code, names, _) = LANGUAGES[language.0 as usize];
            code == primary || names.split(' ').any(|other| other == primary)
        })
    }

    pub fn code(self) -> &'static str {
        LANGUAGES[self.0 as usize].0
    }

    /// Such as "German".
    pub fn english_name(self) -> String {
        let name = LANGUAGES[self.0 as usize].1.split(' ').next().unwrap_or_default();
        name[..1].to_ascii_uppercase() + &name[1..]
    }

    /// Whether `I` is the capital of `ı`, and `İ` that of `i`.
    pub(super) fn has_dotless_i(self) -> bool {
        matches!(self.code().as_bytes(), b"tr" | b"az")
    }

    /// Removes the clitic after an apostrophe from a normalized word: `god's`, `izmir'de`.
    pub fn strip_clitic(self, word: &str) -> &str {
        match word.bytes().position(|byte| byte == b'\'') {
            Some(apostrophe) if self.has_dotless_i() => &word[..apostrophe],
            Some(_) => word.strip_suffix("'s").unwrap_or(word),
            None => word,
        }
    }

    /// Returns the Snowball stem of the normalized `word`, or `word` if there is no stemmer.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        match LANGUAGES[self.0 as usize].2 {
            Some(algorithm) => Stemmer::create(algorithm).stem(word),
            None => word.into(),
        }
    }
}
