//! Unicode word boundaries, and the dictionaries for scripts that are written without spaces.
//!
//! The dictionaries take megabytes, so WebAssembly builds leave them out, and the host installs
//! those that a text needs. Native builds hold them all.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use icu_provider::prelude::*;
use icu_segmenter::provider::{
    DictionaryBreakData, SegmenterDictionaryAutoV2, SegmenterDictionaryExtendedV2,
};
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use wide::u8x16;

static INSTALLED: LazyLock<RwLock<(Dictionaries, Arc<WordSegmenter>)>> = LazyLock::new(|| {
    let dictionaries = Dictionaries::default();
    let segmenter = dictionaries.segmenter();
    RwLock::new((dictionaries, segmenter))
});

#[inline(never)]
pub(super) fn get_rule_segmenter() -> WordSegmenterBorrowed<'static> {
    WordSegmenter::new_for_non_complex_scripts(Default::default())
}

pub(super) fn get_dictionary_segmenter() -> Arc<WordSegmenter> {
    INSTALLED.read().unwrap_or_else(PoisonError::into_inner).1.clone()
}

/// Adds a dictionary, given by its ICU name and its data in postcard form.
pub fn install_dictionary(name: &str, bytes: &'static [u8]) -> Result<(), postcard::Error> {
    let data = postcard::from_bytes(bytes)?;
    let mut installed = INSTALLED.write().unwrap_or_else(PoisonError::into_inner);
    installed.0.0.push((name.to_owned(), data));
    installed.1 = installed.0.segmenter();
    Ok(())
}

/// The names of the dictionaries that the texts need and that are not installed.
pub fn find_missing_dictionaries<'a>(
    texts: impl IntoIterator<Item = &'a str>,
) -> Vec<&'static str> {
    let mut names = Vec::new();
    for text in texts.into_iter().filter(|text| needs_dictionaries(text)) {
        for name in text.chars().filter_map(get_dictionary_name) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    let installed = INSTALLED.read().unwrap_or_else(PoisonError::into_inner);
    names.retain(|name| installed.0.get(name).is_none());
    names
}

/// Whether over a sixth of `text` is in an unspaced script. A quoted name does not justify
/// downloading a dictionary, and is left unsplit.
pub(super) fn needs_dictionaries(text: &str) -> bool {
    // Those scripts use 3 or 4 bytes per character. Their lead bytes have the top three bits set,
    // and counting them gives a fast upper bound.
    let count_lead_bytes = |&bytes: &[u8; 16]| {
        let bytes = u8x16::from_array(bytes);
        (bytes & (bytes + bytes) & (bytes + bytes + bytes + bytes)).to_bitmask().count_ones()
            as usize
    };
    let (whole, rest) = text.as_bytes().as_chunks();
    let max_character_count = whole.iter().map(count_lead_bytes).sum::<usize>()
        + rest.iter().filter(|&&byte| byte >= 0xe0).count();
    if max_character_count * 4 <= text.len() / 6 {
        return false;
    }
    let unspaced = text.chars().filter(|&character| is_unspaced(character));
    unspaced.map(char::len_utf8).sum::<usize>() * 6 > text.len()
}

fn get_dictionary_name(character: char) -> Option<&'static str> {
    match character {
        ..'\u{e00}' => None,
        '\u{e00}'..='\u{e7f}' => Some("thaidict"),
        '\u{e80}'..='\u{eff}' => Some("laodict"),
        '\u{1000}'..='\u{109f}' => Some("burmesedict"),
        '\u{1780}'..='\u{17ff}' => Some("khmerdict"),
        '\u{3040}'..='\u{30ff}' => Some("cjdict"),
        _ => is_han(character).then_some("cjdict"),
    }
}

/// Whether the script of `character` is written without spaces between words.
pub fn is_unspaced(character: char) -> bool {
    get_dictionary_name(character).is_some()
}

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub(super) fn is_hiragana(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{309f}')
}

#[derive(Default)]
struct Dictionaries(Vec<(String, DictionaryBreakData<'static>)>);

impl Dictionaries {
    fn get(&self, name: &str) -> Option<&DictionaryBreakData<'static>> {
        self.0.iter().find(|(installed, _)| installed == name).map(|(_, data)| data)
    }

    fn segmenter(&self) -> Arc<WordSegmenter> {
        if cfg!(not(target_family = "wasm")) {
            return Arc::new(WordSegmenter::new_dictionary(Default::default()).static_to_owned());
        }
        let mut segmenter = get_rule_segmenter().static_to_owned();
        segmenter.load_dictionary_unstable(self).expect("ICU allows a dictionary to be missing");
        Arc::new(segmenter)
    }

    fn load_payload<M>(&self, request: DataRequest) -> Result<DataResponse<M>, DataError>
    where
        M: DataMarker<DataStruct = DictionaryBreakData<'static>>,
    {
        let data = self.get(request.id.marker_attributes.as_str());
        let data = data.ok_or(DataErrorKind::IdentifierNotFound.into_error())?;
        let payload = DataPayload::from_owned(data.clone());
        Ok(DataResponse { metadata: Default::default(), payload })
    }
}

impl DataProvider<SegmenterDictionaryAutoV2> for Dictionaries {
    fn load(
        &self,
        request: DataRequest,
    ) -> Result<DataResponse<SegmenterDictionaryAutoV2>, DataError> {
        self.load_payload(request)
    }
}

impl DataProvider<SegmenterDictionaryExtendedV2> for Dictionaries {
    fn load(
        &self,
        request: DataRequest,
    ) -> Result<DataResponse<SegmenterDictionaryExtendedV2>, DataError> {
        self.load_payload(request)
    }
}
