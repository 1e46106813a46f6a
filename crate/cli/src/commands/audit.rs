//! `polytopic audit`, and the notes on seeds that `polytopic train` prints.

use anyhow::{Result, ensure};
use polytopic_core::corpus::Vocabulary;
use polytopic_core::training::{
    PatternAudit, SeedAudit, SeedCategory, SeedFlag, SeedMatch, TrainOptions, audit_seeds,
};

use crate::input::{Source, TrainingInput};
use crate::output;
use crate::terminal::{notes, strip_control_characters};

/// The number of a category's matches that a note lists.
const MAX_NOTED_MATCHES: usize = 12;

pub fn run(input: &TrainingInput, json: bool) -> Result<()> {
    let (words, training) = input.resolve_options()?;
    let TrainOptions { seed_words, .. } = serde_json::from_value(training)?;
    ensure!(!seed_words.is_empty(), "there are no seeds to audit; name a file with --seed-words");
    let corpus = Source::new(&input.documents, false)?.build_corpus(words)?;
    let audits = audit_seeds(corpus.vocabulary(), &seed_words)?;
    if json {
        return output::print_json(&audits);
    }
    output::print(|out| {
        for line in audits.iter().flat_map(format_audit) {
            writeln!(out, "{}", strip_control_characters(&line))?;
        }
        Ok(())
    })
}

/// Notes the categories without a match, and the matches that their entries do not spell out.
pub fn add_notes(vocabulary: &Vocabulary, categories: &[SeedCategory]) -> Result<()> {
    for audit in audit_seeds(vocabulary, categories)? {
        let label = audit.label.as_deref().unwrap_or_default();
        if audit.flags.contains(&SeedFlag::Empty) {
            notes::add(&format!("no seed word of \"{label}\" is in the vocabulary"));
        }
        let mut matches = Vec::new();
        for PatternAudit { pattern, matches: found, .. } in &audit.patterns {
            let is_implied = |it: &&SeedMatch| !it.excluded && it.word != pattern.to_lowercase();
            matches.extend(found.iter().filter(is_implied).map(|found| (pattern, found)));
        }
        matches.sort_by(|a, b| b.1.count.total_cmp(&a.1.count));
        let listed = matches.iter().take(MAX_NOTED_MATCHES);
        let mut listed: Vec<_> =
            listed.map(|(pattern, found)| format!("{} ({pattern})", found.word)).collect();
        if matches.len() > MAX_NOTED_MATCHES {
            listed.push(format!("{} more", matches.len() - MAX_NOTED_MATCHES));
        }
        if !listed.is_empty() {
            notes::add(&format!("the seeds of \"{label}\" match {}", listed.join(", ")));
            notes::add(
                "to see every match, run `polytopic audit`; to drop one, use --exclude-seeds",
            );
        }
    }
    Ok(())
}

fn format_audit(audit: &SeedAudit) -> Vec<String> {
    let label = audit.label.as_deref().unwrap_or_default();
    let mut lines = vec![format!("{label}: {} tokens", audit.tokens)];
    let mut unmatched = Vec::new();
    for PatternAudit { pattern, matches, repeats, .. } in &audit.patterns {
        if !matches.is_empty() {
            let matches: Vec<_> = matches.iter().map(format_match).collect();
            lines.push(format!("  {pattern}: {}", matches.join(", ")));
        } else if repeats.is_empty() {
            unmatched.push(pattern.as_str());
        }
    }
    if !unmatched.is_empty() {
        lines.push(format!("  Not in the vocabulary: {}", unmatched.join(", ")));
    }
    for overlap in &audit.overlaps {
        let other = overlap.label.as_deref().unwrap_or_default();
        lines.push(format!("  Shared with {other}: {}", overlap.words.join(", ")));
    }
    if audit.flags.contains(&SeedFlag::OneWord) {
        lines.push("  One word gives over half of the tokens.".into());
    }
    lines
}

fn format_match(SeedMatch { word, language, count, forms, excluded, .. }: &SeedMatch) -> String {
    let mut details: Vec<_> = language.iter().map(String::as_str).collect();
    details.extend(forms.iter().skip(1).map(|variant| variant.form.as_str()));
    details.extend(excluded.then_some("excluded"));
    match details.is_empty() {
        true => format!("{word} {count}"),
        false => format!("{word} {count} ({})", details.join(", ")),
    }
}
