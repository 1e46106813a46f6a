//! Files for other tools. Those with a line for each document are written a batch at a time.

use std::sync::Arc;

use js_sys::{Array, JsString};
use polytopic_core::corpus::{Corpus, ExcludedWords};
use polytopic_core::evaluation::{self, DiagnosticOptions};
use polytopic_core::export::document_results::{Cell, DocumentResults};
use polytopic_core::export::effect_table::create_effect_table;
use polytopic_core::export::language_table::create_language_table;
use polytopic_core::export::paper_table::PaperTable;
use polytopic_core::export::{csv, docx, latex, ldac, ldavis, mallet};
use polytopic_core::model::{Model, RedactionOptions};
use polytopic_core::query;
use polytopic_core::runtime::{ensure_available, try_with_capacity};
use wasm_bindgen::prelude::*;

use super::effects::EffectQuery;
use super::files::collect_chunks;
use super::trends::TrendQuery;
use super::{ModelHandle, ModelKind, parse_argument};
use crate::convert::{Result, from_js, to_js};

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    #[wasm_bindgen(js_name = topicsCsv)]
    pub fn topics_csv(&self, options: JsValue, redaction: JsValue) -> Result<Array> {
        let options = from_js(options)?;
        let topics =
            self.with_redacted(redaction, |model| Ok(query::describe_topics(model, &options)?))?;
        let diagnostics = match self.0 {
            ModelKind::Model(_) => None,
            ModelKind::Analysis(_) => {
                Some(evaluation::diagnose(self.analysis()?, &DiagnosticOptions::default())?)
            }
        };
        collect_chunks(|out| {
            csv::write_topics(out, &topics, options.relevance, diagnostics.as_deref())
        })
    }

    #[wasm_bindgen(js_name = wordsCsv)]
    pub fn words_csv(&self, options: JsValue, redaction: JsValue) -> Result<Array> {
        let options = from_js(options)?;
        let topics =
            self.with_redacted(redaction, |model| Ok(query::describe_topics(model, &options)?))?;
        collect_chunks(|out| csv::write_words(out, &topics, options.relevance))
    }

    #[wasm_bindgen(js_name = topicWordsCsv)]
    pub fn topic_words_csv(&self, language: JsValue, redaction: JsValue) -> Result<Array> {
        let language: Option<String> = parse_argument("language", language)?;
        let languages = self.model().resolve_languages(language.as_deref())?;
        self.with_redacted(redaction, |model| {
            collect_chunks(|out| csv::write_topic_words(out, model, languages))
        })
    }

    #[wasm_bindgen(js_name = languagesCsv)]
    pub fn languages_csv(&self, options: JsValue, redaction: JsValue) -> Result<Array> {
        let table = self.create_language_table(options, redaction)?;
        collect_chunks(|out| csv::write_language_table(out, &table))
    }

    #[wasm_bindgen(js_name = languagesLatex)]
    pub fn languages_latex(&self, options: JsValue, redaction: JsValue) -> Result<Array> {
        let table = self.create_language_table(options, redaction)?;
        collect_chunks(|out| latex::write(out, &table))
    }

    #[wasm_bindgen(js_name = languagesDocxParts, unchecked_return_type = "[string, string][]")]
    pub fn languages_docx_parts(&self, options: JsValue, redaction: JsValue) -> Result<JsValue> {
        to_js(&docx::list_parts(&self.create_language_table(options, redaction)?))
    }

    fn create_language_table(&self, options: JsValue, redaction: JsValue) -> Result<PaperTable> {
        let options = from_js(options)?;
        self.with_redacted(redaction, |model| Ok(create_language_table(model, &options)?))
    }

    #[wasm_bindgen(js_name = trendsCsv)]
    pub fn trends_csv(
        &self,
        query: &TrendQuery,
        group_names: &Array,
        topics: JsValue,
        redaction: JsValue,
    ) -> Result<Array> {
        let (model, excluded) = (self.model(), self.resolve_excluded_words(redaction)?);
        let columns = self.find_topic_columns("topic", topics)?;
        let (trends, group_names) = (self.compute_trends(query)?, copy_strings(group_names)?);
        collect_chunks(|out| {
            csv::write_trends(out, model, &columns, &trends, &group_names, &excluded)
        })
    }

    #[wasm_bindgen(js_name = effectsCsv)]
    pub fn effects_csv(
        &self,
        query: &EffectQuery,
        topics: JsValue,
        redaction: JsValue,
    ) -> Result<Array> {
        let (columns, excluded) =
            (self.find_topic_columns("topics", topics)?, self.resolve_excluded_words(redaction)?);
        let (effects, _) = self.compute_effects(query)?;
        collect_chunks(|out| csv::write_effects(out, self.model(), &columns, &effects, &excluded))
    }

    #[wasm_bindgen(js_name = effectsLatex)]
    pub fn effects_latex(
        &self,
        query: &EffectQuery,
        topics: JsValue,
        redaction: JsValue,
    ) -> Result<Array> {
        let table = self.create_effect_table(query, topics, redaction)?;
        collect_chunks(|out| latex::write(out, &table))
    }

    #[wasm_bindgen(js_name = effectsDocxParts, unchecked_return_type = "[string, string][]")]
    pub fn effects_docx_parts(
        &self,
        query: &EffectQuery,
        topics: JsValue,
        redaction: JsValue,
    ) -> Result<JsValue> {
        to_js(&docx::list_parts(&self.create_effect_table(query, topics, redaction)?))
    }

    fn create_effect_table(
        &self,
        query: &EffectQuery,
        topics: JsValue,
        redaction: JsValue,
    ) -> Result<PaperTable> {
        let (columns, excluded) = (
            self.find_topic_columns("topics", topics)?,
            self.resolve_excluded_words(redaction.clone())?,
        );
        let (effects, options) = self.compute_effects(query)?;
        self.with_redacted(redaction, |model| {
            Ok(create_effect_table(model, &columns, (&effects, &options), &excluded)?)
        })
    }

    fn find_topic_columns(&self, name: &str, ids: JsValue) -> Result<Vec<usize>> {
        let ids: Vec<u32> = parse_argument(name, ids)?;
        ids.into_iter().map(|id| Ok(self.model().find_topic_column(id)?)).collect()
    }

    pub fn ldavis(&self, language: JsValue, redaction: JsValue) -> Result<Array> {
        let language = self.resolve_language(language)?;
        self.with_redacted(redaction, |model| {
            collect_chunks(|out| ldavis::write(out, model, language))
        })
    }

    #[wasm_bindgen(js_name = malletTopicKeys)]
    pub fn mallet_topic_keys(&self, language: JsValue, redaction: JsValue) -> Result<Array> {
        let language = self.resolve_language(language)?;
        self.with_redacted(redaction, |model| {
            collect_chunks(|out| mallet::write_topic_keys(out, model, language))
        })
    }

    #[wasm_bindgen(js_name = ldacVocabulary)]
    pub fn ldac_vocabulary(&self, language: JsValue, redaction: JsValue) -> Result<Array> {
        let language = self.resolve_language(language)?;
        self.with_redacted(redaction, |model| {
            collect_chunks(|out| ldac::write_vocabulary(out, &model.vocabulary, language))
        })
    }

    #[wasm_bindgen(js_name = createLdacWriter)]
    pub fn create_ldac_writer(&self, language: JsValue, redaction: JsValue) -> Result<LdacWriter> {
        let (language, corpus) =
            (self.resolve_language(language)?, self.analysis()?.corpus.clone());
        let writer = self.with_redacted(redaction, |model| {
            Ok(ldac::DocumentWriter::new(corpus.vocabulary(), &model.vocabulary, language)?)
        })?;
        Ok(LdacWriter { corpus, writer })
    }

    #[wasm_bindgen(js_name = createMalletWriter)]
    pub fn create_mallet_writer(
        &self,
        language: JsValue,
        redaction: JsValue,
    ) -> Result<MalletWriter> {
        let (language, corpus) =
            (self.resolve_language(language)?, self.analysis()?.corpus.clone());
        let exported = self.with_redacted(redaction, |model| Ok(model.vocabulary.clone()))?;
        let ids = ldac::map_word_ids(corpus.vocabulary(), &exported, language)?;
        Ok(MalletWriter { corpus, ids })
    }

    /// For each passage in turn: its document, start and end. An uncut document ends at `u32::MAX`.
    #[wasm_bindgen(js_name = passageSpans)]
    pub fn passage_spans(&self) -> Result<Vec<u32>> {
        let corpus = &self.analysis()?.corpus;
        let document_terms = corpus.document_terms();
        let mut spans = try_with_capacity(3 * document_terms.passage_count())?;
        for passage in 0..document_terms.passage_count() {
            let span = corpus.passage_span(passage).unwrap_or(0..u32::MAX);
            spans.extend([document_terms.document_of(passage) as u32, span.start, span.end]);
        }
        Ok(spans)
    }

    #[wasm_bindgen(js_name = malletDocTopics)]
    pub fn mallet_doc_topics(
        &self,
        documents: Vec<usize>,
        by_passage: bool,
        names: &Array,
    ) -> Result<Array> {
        let (rows, names) = (self.analysis()?.topic_proportions(by_passage), copy_strings(names)?);
        collect_chunks(|out| mallet::write_doc_topics(out, &rows, documents, &names))
    }

    /// `cells` holds the user's own columns for these rows, one column after another.
    #[wasm_bindgen(js_name = documentsCsv)]
    pub fn documents_csv(
        &self,
        documents: Vec<usize>,
        by_passage: bool,
        names: &Array,
        cells: &Array,
        with_header: bool,
        redaction: JsValue,
    ) -> Result<Array> {
        let results = self.create_results(by_passage, redaction)?;
        let (names, cells) = (copy_strings(names)?, copy_strings(cells)?);
        let columns = split_columns(&names, &cells, documents.len());
        collect_chunks(|out| csv::write_documents(out, &results, documents, &columns, with_header))
    }

    #[wasm_bindgen(js_name = unshrunkSharesCsv)]
    pub fn unshrunk_shares_csv(
        &self,
        documents: Vec<usize>,
        names: &Array,
        cells: &Array,
        with_header: bool,
    ) -> Result<Array> {
        let shares = (self.model(), self.get_unshrunk_shares()?);
        let (names, cells) = (copy_strings(names)?, copy_strings(cells)?);
        let columns = split_columns(&names, &cells, documents.len());
        collect_chunks(|out| {
            csv::write_unshrunk_shares(out, shares, documents, &columns, with_header)
        })
    }

    #[wasm_bindgen(js_name = resultNames, unchecked_return_type = "string[]")]
    pub fn result_names(&self, own_names: &Array, redaction: JsValue) -> Result<JsValue> {
        to_js(&self.create_results(false, redaction)?.build_header(&copy_strings(own_names)?))
    }

    #[wasm_bindgen(js_name = resultRows, unchecked_return_type = "(string | number | undefined)[][]")]
    pub fn result_rows(
        &self,
        documents: Vec<usize>,
        by_passage: bool,
        redaction: JsValue,
    ) -> Result<Array> {
        let results = self.create_results(by_passage, redaction)?;
        let mut scratch = results.rows.create_scratch();
        let convert_row = |row| {
            let (mut cells, shares) = results.compute_row(row, &mut scratch);
            cells.extend(shares.iter().copied().map(Cell::Share));
            to_js(&cells)
        };
        documents.into_iter().map(convert_row).collect()
    }

    /// Returns `texts` with an ellipsis in place of each of `withoutWords`.
    #[wasm_bindgen(js_name = maskWords, unchecked_return_type = "string[]")]
    pub fn mask_words(&self, texts: &Array, redaction: JsValue) -> Result<Array> {
        let excluded = self.resolve_excluded_words(redaction)?;
        Ok(copy_strings(texts)?.iter().map(|text| JsValue::from(excluded.mask(text))).collect())
    }
}

impl ModelHandle {
    fn with_redacted<T>(
        &self,
        redaction: JsValue,
        export: impl FnOnce(&Model) -> Result<T>,
    ) -> Result<T> {
        export(self.model().redact(&from_js(redaction)?)?.as_ref().unwrap_or(self.model()))
    }

    fn resolve_excluded_words(&self, redaction: JsValue) -> Result<ExcludedWords> {
        let RedactionOptions { without_words, .. } = from_js(redaction)?;
        if !without_words.is_empty() {
            // The first look-up of a word builds the vocabulary's index.
            ensure_available(self.model().vocabulary.words().len().saturating_mul(200))?;
        }
        Ok(self.model().resolve_excluded_words(&without_words))
    }

    fn create_results(&self, by_passage: bool, redaction: JsValue) -> Result<DocumentResults<'_>> {
        Ok(DocumentResults::new(self.analysis()?, by_passage)
            .mask_labels(self.resolve_excluded_words(redaction)?))
    }
}

#[wasm_bindgen]
pub struct LdacWriter {
    corpus: Arc<Corpus>,
    writer: ldac::DocumentWriter,
}

#[wasm_bindgen]
impl LdacWriter {
    pub fn write(&mut self, start: usize, end: usize, by_passage: bool) -> Result<Array> {
        let matrix = self.corpus.document_terms();
        let rows = (start..end)
            .map(|row| if by_passage { matrix.passage(row) } else { matrix.document(row) });
        collect_chunks(|out| self.writer.write(out, rows))
    }
}

#[wasm_bindgen]
pub struct MalletWriter {
    corpus: Arc<Corpus>,
    /// By word id: `None` if the word is left out.
    ids: Vec<Option<u32>>,
}

#[wasm_bindgen]
impl MalletWriter {
    pub fn write(&self, passages: Vec<usize>, names: &Array) -> Result<Array> {
        let (words, names) = (self.corpus.vocabulary().words(), copy_strings(names)?);
        let get_word = |word: usize| self.ids[word].map(|_| &words[word]);
        collect_chunks(|out| {
            passages.iter().zip(&names).try_for_each(|(&passage, name)| {
                mallet::write_instance(
                    &mut *out,
                    name,
                    self.corpus.document_terms().passage(passage),
                    get_word,
                )
            })
        })
    }
}

/// Checks first that the copies fit, because wasm-bindgen's conversion aborts if they don't.
/// `cells` holds the columns of `names`, one after another.
#[wasm_bindgen(js_name = writeColumnsCsv)]
pub fn write_columns_csv(names: &Array, cells: &Array, with_header: bool) -> Result<Array> {
    let (names, cells) = (copy_strings(names)?, copy_strings(cells)?);
    let columns = split_columns(&names, &cells, cells.len() / names.len().max(1));
    collect_chunks(|out| csv::write_columns(out, &columns, with_header))
}

fn copy_strings(array: &Array) -> Result<Vec<String>> {
    // A UTF-16 unit takes up to 3 bytes, and the longest string is copied again to be escaped.
    let sizes =
        array.iter().map(|text| 48 + 3 * u64::from(text.unchecked_into::<JsString>().length()));
    let (total, longest) =
        sizes.fold((0, 0), |(total, longest), size| (total + size, size.max(longest)));
    ensure_available(usize::try_from(total + 2 * longest).unwrap_or(usize::MAX))?;
    Ok(array.iter().map(|text| text.as_string().unwrap_or_default()).collect())
}

fn split_columns<'a>(
    names: &'a [String],
    cells: &'a [String],
    row_count: usize,
) -> Vec<csv::Column<'a>> {
    let columns = names.iter().enumerate();
    columns
        .map(|(index, name)| csv::Column { name, values: &cells[index * row_count..][..row_count] })
        .collect()
}
