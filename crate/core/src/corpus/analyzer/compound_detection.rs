//! Finds the Chinese and Japanese words that the segmenter's dictionary lacks, which are mostly names.
//!
//! The segmenter cuts such a word into single characters and chance dictionary words: 非 利 士人.
//! Adjacent units are merged in rounds, strongest first as in byte-pair encoding, and counted again
//! after each. A stop word may be merged too, since names are spelled with the same characters.

use foldhash::HashMap;

use super::block::PHRASE_BOUNDARY_FLAG;
use super::phrase_detection::{Phrase, TOKENS_PER_EXTRA_PASSAGE, compute_npmi};
use super::term_table::TermTable;
use super::tokenized_corpus::TokenizedCorpus;
use crate::runtime::{OutOfMemory, ensure_available_for, try_filled, try_reserve};
use crate::text::segmenter::is_han;

/// In Han characters, and therefore in tokens too.
pub(crate) const MAX_COMPOUND_LENGTH: usize = 6;
const MIN_COUNT: usize = 5;
/// With fewer distinct Han words, characters are adjacent too often by chance.
const MIN_HAN_FORMS: usize = 200;
/// The minimum normalized pointwise mutual information of a merge, in each round.
const MIN_NPMI_BY_ROUND: [f64; 10] = [0.8, 0.7, 0.6, 0.55, 0.5, 0.45, 0.4, 0.4, 0.4, 0.4];
/// Separates runs of Han tokens. It is the index of a unit that has no terms.
const RUN_END: u32 = 0;

/// A token, or tokens that were merged.
#[derive(Clone, Default)]
struct Unit {
    terms: Vec<u32>,
    character_count: usize,
    is_stop_word: bool,
    /// The occurrences in the current round.
    count: usize,
    /// Those with a certain word boundary before, and after: a run's end, or a dictionary word.
    boundary_counts: [usize; 2],
}

impl Unit {
    fn is_dictionary_word(&self) -> bool {
        self.terms.len() == 1 && self.character_count > 1
    }

    /// Whether `pair_count` of its occurrences are so many that it is no word without the other unit.
    fn is_bound(&self, pair_count: usize) -> bool {
        let min_fraction = if self.is_dictionary_word() { 0.8 } else { 0.6 };
        self.character_count > 1 && pair_count as f64 >= min_fraction * self.count as f64
    }

    /// Whether it is a part that several words share, as 利亚 is: it seldom has a word boundary on
    /// `side`, and the other unit is one of its usual neighbours.
    fn is_fragment(&self, side: usize, pair_count: usize) -> bool {
        self.character_count > 1
            && self.boundary_counts[side] < self.count / 10
            && pair_count >= self.count / 10
    }
}

fn is_han_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_han)
}

/// Whether `tokenized` has enough Han text to search. Its filtered tokens must then stay in place.
pub(crate) fn may_have_compounds(tokenized: &TokenizedCorpus) -> bool {
    let forms = (0..tokenized.forms.len() as u32).map(|form| tokenized.forms.text(form));
    forms.filter(|form| is_han_word(form)).nth(MIN_HAN_FORMS - 1).is_some()
}

/// Returns the compounds, sorted by vocabulary and key.
pub(crate) fn find_compounds(
    tokenized: &TokenizedCorpus,
    terms: &TermTable,
) -> Result<Vec<Phrase>, OutOfMemory> {
    let mut compounds = Vec::new();
    let vocabularies = terms.contexts.iter().map(|context| context.vocabulary);
    for vocabulary in 0..=vocabularies.max().unwrap_or(0) {
        let mut merger = UnitMerger::new(tokenized, terms, vocabulary)?;
        for min_npmi in MIN_NPMI_BY_ROUND {
            merger.merge_pairs(min_npmi)?;
        }
        merger.count_units();
        for unit in merger.units.iter().filter(|unit| unit.count >= merger.min_count) {
            let keys: Vec<_> = unit.terms.iter().map(|&term| terms.keys.text(term)).collect();
            if let Some((&last, leading)) = keys.split_last().filter(|_| keys.len() > 1) {
                let (first, second) = (leading.join(" "), last.into());
                compounds.push(Phrase { vocabulary, first, second, is_compound: true });
            }
        }
    }
    compounds.sort_unstable_by_key(|compound| (compound.vocabulary, compound.key()));
    Ok(compounds)
}

struct UnitMerger {
    units: Vec<Unit>,
    index_by_terms: HashMap<Vec<u32>, u32>,
    /// The Han text of one vocabulary as unit indices. It starts and ends with `RUN_END`.
    sequence: Vec<u32>,
    /// The tokens of the passages that have Han text.
    token_count: usize,
    min_count: usize,
}

impl UnitMerger {
    fn new(
        tokenized: &TokenizedCorpus,
        terms: &TermTable,
        vocabulary: u32,
    ) -> Result<Self, OutOfMemory> {
        let mut merger = Self {
            units: vec![Unit::default()],
            index_by_terms: HashMap::default(),
            sequence: vec![RUN_END],
            token_count: 0,
            min_count: MIN_COUNT,
        };
        let mut unit_by_form = try_filled(RUN_END, terms.normalized_forms.len())?;
        for (form, form_id) in terms.normalized_forms.iter().zip(0..) {
            let (text, context) = (terms.form_texts.text(form_id), terms.form_texts.group(form_id));
            let context = terms.contexts[context as usize];
            if context.vocabulary == vocabulary && context.is_text && is_han_word(text) {
                let unit = merger.intern_unit(vec![form.term], text.chars().count())?;
                merger.units[unit as usize].is_stop_word |= !form.is_retained;
                unit_by_form[form_id as usize] = unit;
            }
        }
        let sequence = &mut merger.sequence;
        for (_, tokens) in tokenized.passages().filter(|_| merger.units.len() > 1) {
            let start = sequence.len();
            try_reserve(sequence, 2 * tokens.len() + 1)?;
            for &token in tokens {
                let unit = unit_by_form[(token & !PHRASE_BOUNDARY_FLAG) as usize];
                if token & PHRASE_BOUNDARY_FLAG != 0 || unit == RUN_END {
                    end_run(sequence);
                }
                sequence.extend(Some(unit).filter(|&unit| unit != RUN_END));
            }
            end_run(sequence);
            merger.token_count += if sequence.len() > start { tokens.len() } else { 0 };
        }
        merger.min_count += merger.token_count / TOKENS_PER_EXTRA_PASSAGE as usize;
        Ok(merger)
    }

    /// Different orders of merging can give the same terms.
    fn intern_unit(&mut self, terms: Vec<u32>, character_count: usize) -> Result<u32, OutOfMemory> {
        if self.units.len().is_power_of_two() {
            ensure_available_for(&[(self.units.len(), 400)])?;
        }
        Ok(*self.index_by_terms.entry(terms.clone()).or_insert_with(|| {
            self.units.push(Unit { terms, character_count, ..Unit::default() });
            self.units.len() as u32 - 1
        }))
    }

    fn count_units(&mut self) {
        let is_boundary = |unit: &Unit| unit.terms.is_empty() || unit.is_dictionary_word();
        let boundaries: Vec<usize> = self.units.iter().map(|it| is_boundary(it).into()).collect();
        self.units.iter_mut().for_each(|unit| (unit.count, unit.boundary_counts) = (0, [0; 2]));
        for window in self.sequence.windows(3) {
            let unit = &mut self.units[window[1] as usize];
            unit.count += 1;
            unit.boundary_counts[0] += boundaries[window[0] as usize];
            unit.boundary_counts[1] += boundaries[window[2] as usize];
        }
        self.units[RUN_END as usize].count = 0;
    }

    /// Returns the NPMI of each pair that is one word.
    fn score_pairs(&self, min_npmi: f64) -> Result<HashMap<(u32, u32), f64>, OutOfMemory> {
        let get_unit = |index: u32| &self.units[index as usize];
        let mut pair_counts = HashMap::<(u32, u32), usize>::default();
        for pair in self.sequence.windows(2) {
            if get_unit(pair[0]).count.min(get_unit(pair[1]).count) >= self.min_count {
                if pair_counts.len() == pair_counts.capacity() {
                    ensure_available_for(&[(pair_counts.len(), 48)])?;
                    pair_counts.reserve(1);
                }
                *pair_counts.entry((pair[0], pair[1])).or_default() += 1;
            }
        }
        let mut scores = HashMap::default();
        for (pair, count) in pair_counts.into_iter().filter(|pair| pair.1 >= self.min_count) {
            let (first, second) = (get_unit(pair.0), get_unit(pair.1));
            let npmi = compute_npmi([first.count, second.count], count, self.token_count as u64);
            if npmi >= min_npmi && is_one_word(first, second, count, npmi) {
                scores.insert(pair, npmi);
            }
        }
        Ok(scores)
    }

    #[inline(never)]
    fn merge_pairs(&mut self, min_npmi: f64) -> Result<(), OutOfMemory> {
        self.count_units();
        let scores = self.score_pairs(min_npmi)?;
        let mut merged_units = HashMap::default();
        for &(first, second) in scores.keys() {
            let [a, b] = [first, second].map(|index| &self.units[index as usize]);
            let (terms, length) =
                ([&a.terms[..], &b.terms].concat(), a.character_count + b.character_count);
            merged_units.insert((first, second), self.intern_unit(terms, length)?);
        }
        let sequence = &mut self.sequence;
        let (mut index, mut length) = (0, 0);
        while index < sequence.len() {
            let get_pair = |index: usize| Some((*sequence.get(index)?, *sequence.get(index + 1)?));
            let get_score = |index| scores.get(&get_pair(index)?);
            // Of two overlapping pairs, the stronger takes the shared unit.
            let is_merged =
                get_score(index).is_some_and(|score| get_score(index + 1) <= Some(score));
            sequence[length] = match get_pair(index).filter(|_| is_merged) {
                Some(pair) => merged_units[&pair],
                None => sequence[index],
            };
            (index, length) = (index + 1 + usize::from(is_merged), length + 1);
        }
        sequence.truncate(length);
        Ok(())
    }
}

fn end_run(sequence: &mut Vec<u32>) {
    if sequence.last() != Some(&RUN_END) {
        sequence.push(RUN_END);
    }
}

/// Whether two associated units are parts of a word, and not a phrase of two words, such as a title
/// and a name.
fn is_one_word(first: &Unit, second: &Unit, pair_count: usize, npmi: f64) -> bool {
    /// An affix, such as the 库 of 数据库, is as associated as a phrase's words are.
    const MIN_AFFIX_NPMI: f64 = 0.55;
    let is_affix = |affix: &Unit, base: &Unit| {
        (base.terms.len() > 1 || base.character_count <= 2)
            && !(affix.is_stop_word || base.is_stop_word)
            && npmi >= MIN_AFFIX_NPMI
            && pair_count as f64 >= 0.3 * affix.count as f64
    };
    let are_parts = match (first.character_count, second.character_count) {
        (1, 1) => true,
        (1, _) => second.is_bound(pair_count) || is_affix(first, second),
        (_, 1) => first.is_bound(pair_count) || is_affix(second, first),
        _ => pair_count as f64 >= 0.8 * first.count.min(second.count) as f64,
    };
    (are_parts || first.is_fragment(1, pair_count) || second.is_fragment(0, pair_count))
        && first.character_count + second.character_count <= MAX_COMPOUND_LENGTH
        && !(first.is_stop_word && second.is_stop_word)
}
