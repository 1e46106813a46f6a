//! Joins the words of each phrase into one token.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::block::PHRASE_BOUNDARY_FLAG;
use super::compound_detection::MAX_COMPOUND_LENGTH;
use super::config::AnalyzerConfig;
use super::phrase_detection::Phrase;
use super::required_phrases::RequiredPhrases;
use super::term_table::TermTable;
use super::token_normalizer::AnalysisContext;
use super::tokenized_corpus::TokenizedCorpus;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel, try_reserve};
use crate::text::segmenter::is_unspaced;

/// The text of the continuation form: a noncharacter, which is no word.
const CONTINUATION: &str = "\u{ffff}";

/// Rewrites the first token of each phrase to the phrase, and its other tokens to a filtered
/// continuation form, whose id is returned.
pub(crate) fn join_phrases(
    tokenized: &mut TokenizedCorpus,
    terms: &mut TermTable,
    config: &AnalyzerConfig,
    phrases: &[Phrase],
) -> Result<Option<u32>, OutOfMemory> {
    if terms.contexts.is_empty() || (phrases.is_empty() && config.keep_phrases.is_empty()) {
        return Ok(None);
    }
    let continuation_id = terms.add_normalized_form(0, CONTINUATION, CONTINUATION, false)?;
    ensure_available_for(&[(terms.normalized_forms.len(), 4), (phrases.len(), 96)])?;
    let finder = PhraseFinder::new(terms, config, phrases);
    let mut found = parallel::try_map(&tokenized.blocks, |block| {
        let mut found = Vec::new();
        for span in &block.passages {
            let joins_pairs = config.get_filter(span.is_text).phrases;
            finder.find(
                &block.tokens[..span.tokens.end],
                span.tokens.start,
                span.context_index,
                joins_pairs,
                &mut found,
            )?;
        }
        Ok(found)
    })?;
    let mut index_by_sequence = HashMap::<&[u32], u32>::default();
    let mut sequences = Vec::new();
    for (block, found) in tokenized.blocks.iter().zip(&mut found) {
        for (range, index) in found {
            if index_by_sequence.len() == index_by_sequence.capacity() {
                ensure_available_for(&[(index_by_sequence.len(), 96)])?;
                index_by_sequence.reserve(1);
            }
            let tokens = &block.tokens[range.clone()];
            *index = *index_by_sequence.entry(tokens).or_insert_with(|| {
                sequences.push((tokens, sequences.len()));
                sequences.len() as u32 - 1
            });
        }
    }
    // In an unspaced script, different word sequences can have the same text. The first one to be
    // interned gives it its key, so they are sorted by their words and not by appearance.
    let get_text = |token: &u32| terms.form_texts.text(token & !PHRASE_BOUNDARY_FLAG);
    sequences.sort_unstable_by(|a, b| a.0.iter().map(get_text).cmp(b.0.iter().map(get_text)));
    let mut form_ids = vec![0; sequences.len()];
    for (tokens, index) in sequences {
        form_ids[index] = intern_phrase(tokens, terms)?;
    }
    for (block, found) in tokenized.blocks.iter_mut().zip(found) {
        for (range, index) in found {
            let tokens = &mut block.tokens[range];
            tokens[0] = form_ids[index as usize];
            tokens[1..].fill(continuation_id);
        }
    }
    Ok(Some(continuation_id))
}

fn intern_phrase(tokens: &[u32], terms: &mut TermTable) -> Result<u32, OutOfMemory> {
    let context = terms.form_texts.group(tokens[0] & !PHRASE_BOUNDARY_FLAG);
    let normalized_forms = || tokens.iter().map(|token| token & !PHRASE_BOUNDARY_FLAG);
    let mut text = String::new();
    for word in normalized_forms().map(|form_id| terms.form_texts.text(form_id)) {
        let is_attached = text.ends_with(is_unspaced) && word.starts_with(is_unspaced);
        if !(text.is_empty() || text.ends_with('\'') || is_attached) {
            text.push(' ');
        }
        text.push_str(word);
    }
    terms.form_texts.find(context, &text).map(Ok).unwrap_or_else(|| {
        let keys: Vec<_> = normalized_forms()
            .map(|form_id| terms.keys.text(terms.normalized_forms[form_id as usize].term))
            .collect();
        let key = keys.join(" ");
        terms.add_normalized_form(context, &text, &key, true)
    })
}

struct PhraseFinder<'a> {
    terms: &'a TermTable,
    /// The index in `phrases` of each pair of terms.
    ranks: HashMap<(u32, u32), usize>,
    /// The terms of each compound.
    compounds: HashSet<Vec<u32>>,
    /// By normalized form: whether it may be a phrase's first word, and its second.
    roles: Vec<[bool; 2]>,
    /// By context.
    required: Vec<RequiredPhrases>,
}

impl<'a> PhraseFinder<'a> {
    fn new(terms: &'a TermTable, config: &AnalyzerConfig, phrases: &[Phrase]) -> Self {
        let find_terms = |compound: &Phrase| {
            let keys = compound.first.split(' ').chain([&*compound.second]);
            keys.map(|key| terms.keys.find(compound.vocabulary, key)).collect::<Option<Vec<_>>>()
        };
        let compounds: HashSet<_> =
            phrases.iter().filter(|phrase| phrase.is_compound).filter_map(find_terms).collect();
        let pairs = phrases.iter().filter(|phrase| !phrase.is_compound);
        let pairs = pairs.enumerate().filter_map(|(rank, phrase)| {
            let term = |key| terms.keys.find(phrase.vocabulary, key);
            Some(((term(&phrase.first)?, term(&phrase.second)?), rank))
        });
        let ranks: HashMap<_, _> = pairs.collect();
        let create_required = |context: &AnalysisContext| {
            RequiredPhrases::new(config, context.language.unwrap_or(config.main_language()))
        };
        let required: Vec<_> = terms.contexts.iter().map(create_required).collect();
        let mut in_pairs = vec![[false; 2]; terms.keys.len()];
        for (first, second) in
            ranks.keys().copied().chain(compounds.iter().map(|it| (it[0], it[1])))
        {
            in_pairs[first as usize][0] = true;
            in_pairs[second as usize][1] = true;
        }
        let roles = terms.normalized_forms.iter().map(|form| in_pairs[form.term as usize]);
        let mut roles: Vec<_> = roles.collect();
        if !config.keep_phrases.is_empty() {
            for (roles, form_id) in roles.iter_mut().zip(0..) {
                let phrases = &required[terms.form_texts.group(form_id) as usize];
                for (position, role) in roles.iter_mut().enumerate() {
                    *role |= phrases.has_word_at(position, form_id, terms);
                }
            }
        }
        Self { terms, ranks, compounds, roles, required }
    }

    /// Appends the token range of each phrase from `index` on to `found`, with a slot for its id.
    #[inline(never)]
    fn find(
        &self,
        tokens: &[u32],
        mut index: usize,
        context: u32,
        joins_pairs: bool,
        found: &mut Vec<(Range<usize>, u32)>,
    ) -> Result<(), OutOfMemory> {
        let roles = |token: u32| self.roles[(token & !PHRASE_BOUNDARY_FLAG) as usize];
        while let Some(&[first, second]) = tokens[index..].first_chunk() {
            let may_be_phrase =
                roles(first)[0] & roles(second)[1] & (second & PHRASE_BOUNDARY_FLAG == 0);
            let length = if may_be_phrase {
                self.measure_phrase(&tokens[index..], context, joins_pairs)
            } else {
                1
            };
            if length > 1 {
                try_reserve(found, 1)?;
                found.push((index..index + length, 0));
            }
            index += length;
        }
        Ok(())
    }

    /// The number of tokens in the required phrase that `tokens` starts with, or 1.
    fn measure_required(&self, tokens: &[u32], context: u32) -> usize {
        self.required[context as usize].measure_phrase(tokens, self.terms)
    }

    /// The number of tokens in the longest compound that `tokens` starts with, or 1. A compound may
    /// contain a required phrase, but not cut one.
    fn measure_compound(&self, tokens: &[u32], context: u32) -> usize {
        if self.compounds.is_empty() || !self.terms.contexts[context as usize].is_text {
            return 1;
        }
        let (mut terms, mut longest, mut min_length) = ([0; MAX_COMPOUND_LENGTH], 1, 0);
        for (index, &token) in tokens.iter().enumerate().take(MAX_COMPOUND_LENGTH) {
            if index > 0 && token & PHRASE_BOUNDARY_FLAG != 0 {
                break;
            }
            terms[index] =
                self.terms.normalized_forms[(token & !PHRASE_BOUNDARY_FLAG) as usize].term;
            min_length = min_length.max(index + self.measure_required(&tokens[index..], context));
            if index + 1 == min_length && self.compounds.contains(&terms[..=index]) {
                longest = index + 1;
            }
        }
        longest
    }

    /// The number of tokens in the phrase that `tokens` starts with, or 1.
    fn measure_phrase(&self, tokens: &[u32], context: u32, joins_pairs: bool) -> usize {
        let terms = self.terms;
        let length =
            self.measure_required(tokens, context).max(self.measure_compound(tokens, context));
        if length > 1 {
            return length;
        }
        let rank = |index: usize| {
            let &[first, second] = tokens.get(index..index + 2)? else { return None };
            let pair = (terms.get_retained_term(first)?, terms.get_retained_term(second)?);
            self.ranks.get(&pair).filter(|_| second & PHRASE_BOUNDARY_FLAG == 0)
        };
        // In "former soviet union" the second pair is the stronger, and takes the shared word.
        let is_pair = joins_pairs
            && rank(0).is_some_and(|first_rank| rank(1).is_none_or(|next| first_rank < next));
        let starts_required =
            || tokens.len() > 2 && self.measure_phrase(&tokens[1..], context, false) > 1;
        if is_pair && !starts_required() { 2 } else { 1 }
    }
}
