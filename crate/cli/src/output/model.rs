//! Writes model files, without the words that must not be shared.

use anyhow::Result;
use clap::Args;
use polytopic_core::model::{Model, RedactionOptions};
use polytopic_core::storage::model_file;
use serde::{Deserialize, Serialize};

use super::destination::Destination;
use crate::terminal::notes;

#[derive(Args, Clone, Serialize, Deserialize)]
#[command(next_help_heading = "Sharing")]
#[serde(rename_all = "camelCase")]
pub struct RedactionFlags {
    /// Words to leave out of the file, such as names
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    without_words: Vec<String>,
    /// Keep the words of only one document, which are left out from 20 documents up
    #[arg(long)]
    keep_rare_words: bool,
}

impl RedactionFlags {
    pub fn redact(&self, model: Model) -> Result<Model> {
        let Self { without_words, keep_rare_words } = self.clone();
        let options = RedactionOptions { without_words, keep_rare_words };
        let Some(redacted) = model.redact(&options)? else { return Ok(model) };
        let [old_count, new_count] =
            [&model, &redacted].map(|model| model.vocabulary.words().len());
        if new_count < old_count {
            let remedy = if keep_rare_words {
                ""
            } else {
                "; --keep-rare-words keeps those of only one document"
            };
            notes::add(&format!("left out {} of {old_count} words{remedy}", old_count - new_count));
        }
        Ok(redacted)
    }
}

pub fn save_model(model: &Model, destination: &Destination) -> Result<()> {
    let bytes = model_file::save(model)?;
    destination.write(|out| Ok(out.write_all(&bytes)?))
}
