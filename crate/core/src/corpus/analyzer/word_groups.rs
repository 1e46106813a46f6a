//! The user's corrections to stemming: lists of forms that each count as one word.

use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::corpus::options::WordGroup;
use crate::text::{Language, normalize};

/// A noncharacter, so that a group's key equals no stem. The key names none of the group's forms,
/// which a shared model may have to omit.
const KEY_PREFIX: char = '\u{fdd0}';

/// By form: the index and language of each group that lists it.
type GroupIndex = HashMap<String, Vec<(usize, Option<Language>)>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WordGroups {
    /// A group's key has its index, so a group may be emptied but not removed.
    groups: Vec<WordGroup>,
    #[serde(skip)]
    index: OnceLock<GroupIndex>,
}

impl WordGroups {
    pub fn new(groups: Vec<WordGroup>) -> Self {
        Self { groups, index: OnceLock::new() }
    }

    pub fn as_slice(&self) -> &[WordGroup] {
        &self.groups
    }

    /// Returns the term key of the group that lists `form` for `language`.
    pub fn find_key(&self, form: &str, language: Language) -> Option<String> {
        if self.groups.is_empty() {
            return None;
        }
        let mut groups = self.index.get_or_init(|| self.build_index()).get(form)?.iter();
        let (index, _) = groups.find(|(_, other)| other.is_none_or(|other| other == language))?;
        Some(format!("{KEY_PREFIX}{index}"))
    }

    fn build_index(&self) -> GroupIndex {
        let mut groups_by_form = HashMap::<_, Vec<_>>::default();
        for (index, group) in self.groups.iter().enumerate() {
            let language = group.language.as_deref().and_then(Language::from_name);
            for word in group.words.iter().map(|word| word.trim()) {
                // Without `fold`, forms are compared as they are written.
                for form in [word.into(), normalize(word, language.unwrap_or(Language::ENGLISH))] {
                    groups_by_form.entry(form).or_default().push((index, language));
                }
            }
        }
        groups_by_form
    }
}
