//! Recognizes the formats that only the library reads, so that none is modelled as plain text.
//! The signatures follow www/library/readers/sources/detect.ts.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use polytopic_core::text::Language;
use regex_lite::Regex;

const SAMPLE_BYTES: usize = 1 << 17;

const BY_EXTENSION: &[(&str, &str)] = &[
    ("xlsx xlsm xlsb xls ods", "a workbook"),
    ("docx docm odt rtf", "a word processor's file"),
    ("pdf", "a PDF file"),
    ("html htm xhtml", "a web page"),
    ("epub", "an EPUB book"),
    ("tei", "a TEI document"),
    ("zip", "a zip archive"),
    ("ris", "an RIS bibliography"),
    ("bib bibtex", "a BibTeX bibliography"),
    ("ciw", "a tagged Web of Science export"),
    ("vtt srt", "a transcript"),
    ("eml mbox mbx", "mail"),
];

/// Their cells may quote an export, so their content is not examined.
const TABLE_EXTENSIONS: &str = "csv tsv tab jsonl ndjson ldac lda-c uci md markdown";

/// A format, a literal that is cheap to search for, and patterns that must all match.
type Signature = (&'static str, &'static str, &'static [&'static str]);

const META_SIGNATURES: &[Signature] = &[
    ("a Meta export", "\"participants\"", &["\"messages\"", "\"(sender_name|senderName)\""]),
    (
        "a Meta export",
        "\"data\"",
        &[r#""data":\s*\[\s*\{\s*("post":\s*"|"comment":\s*\{\s*"timestamp")"#],
    ),
    ("a Meta export", "\"creation_timestamp\"", &["\"media\"", "\"uri\"", "\"title\""]),
    ("a Meta export", "\"string_map_data\"", &["\"Comment\""]),
];

const SIGNATURES: &[Signature] = &[
    ("an RTF document", "{\\rtf", &[r"\A\{\\rtf"]),
    ("a Twitter archive", "tweet", &[r"\A(window\.YTD|Grailbird\.data)\."]),
    ("a TEI document", "teiHeader", &[r"\A<"]),
    ("a transcript", "-->", &[r"\A(WEBVTT|(\d+ *\n)?\d+:\d+:\d+[,.]\d+ *--> *\d)"]),
    ("a tagged Web of Science export", "\nER", &[r"\A(FN .*\nVR \d|PT [A-Z]\n[A-Z]{2} )"]),
    ("an RIS bibliography", "\nER ", &[r"\A(.*\n){0,8}TY {1,2}- \S"]),
    (
        "a BibTeX bibliography",
        "@",
        &[r"\A((%.*|Scopus|EXPORT DATE.*|) *\n)*@[A-Za-z]+ ?[{(]", r"(?i)[\s,]title *="],
    ),
    ("mail", "From ", &[r"\AFrom \S.* \d\d?:\d\d.*\d{4}.*\n[!-9;-~]+:"]),
    (
        "mail",
        "From:",
        &[
            r"(?i)\A(([!-9;-~]+:|[ \t]).*\n)*From:",
            r"(?i)\A(([!-9;-~]+:|[ \t]).*\n)*(Message-ID|Received|MIME-Version|Return-Path):",
        ],
    ),
    (
        "a WhatsApp chat",
        ": ",
        &[
            r"\A[\x{200e}\x{200f}]*\[?\d{1,4}(\x{200f}?[-/.] ?\d{1,4}){2}[,.،]? [^\d\n]{0,8}\d\d?[.:]\d\d",
            r"(?m)^[^\n]{8,45}(\]| [-–]|\d:) [^:\n]{1,60}: ",
        ],
    ),
    ("a Nexis export", "ngth", NEXIS_PATTERNS),
    ("a Nexis export", "NGTH", NEXIS_PATTERNS),
    ("a Nexis export", "Load-Date", NEXIS_PATTERNS),
    ("a Nexis export", "Länge", NEXIS_PATTERNS),
    ("a Nexis export", "Longueur", NEXIS_PATTERNS),
    ("a Factiva export", "Document ", FACTIVA_PATTERNS),
    ("a Factiva export", "Dokument ", FACTIVA_PATTERNS),
    ("a Factiva export", "Documento ", FACTIVA_PATTERNS),
    (
        "a Project Gutenberg book",
        "GUTENBERG",
        &[r"(?m)^ *\*{3} ?START OF (THE|THIS) (COPYRIGHTED )?PROJECT GUTENBERG"],
    ),
];
const NEXIS_PATTERNS: &[&str] = &[
    r"(?im)^(Length|Load-Date|Länge|Longueur) ?: ",
    r"(?im)^[ \t]*(\d+ of \d+ DOCUMENTS?|Do[ck]umento? \d+ (von|de|van|di) \d+|End of Document|Ende des Dokuments|Fin du document|Fin del documento)[ \t]*$",
];
const FACTIVA_PATTERNS: &[&str] = &[r"Do[ck]umento? \w{8}(19|20)\d{6}\w{9}[ \t]*(\n|\z)"];

type CompiledSignature = (&'static str, &'static str, Vec<Regex>);

fn compile_signatures(signatures: &[Signature]) -> Vec<CompiledSignature> {
    let compile = |pattern: &&str| Regex::new(pattern).expect("each signature is a valid pattern");
    let compiled = signatures.iter();
    compiled
        .map(|&(kind, hint, patterns)| (kind, hint, patterns.iter().map(compile).collect()))
        .collect()
}

fn get_extension(file: &str) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_listed(list: &str, extension: &str) -> bool {
    list.split(' ').any(|listed| listed == extension)
}

fn refuse_format(file: &str, kind: Option<&str>) -> Result<()> {
    let Some(kind) = kind else { return Ok(()) };
    bail!(
        "{file} is {kind}, which only the library and the page read; export it from there as CSV, \
         or give --format to read it as something else"
    )
}

pub fn check_extension(file: &str) -> Result<()> {
    let extension = get_extension(file);
    let found = BY_EXTENSION.iter().find(|(list, _)| is_listed(list, &extension));
    refuse_format(file, found.map(|&(_, kind)| kind))
}

/// `start` is the file's first text.
pub fn check_content(file: &str, start: &str) -> Result<()> {
    static COMPILED: LazyLock<[Vec<CompiledSignature>; 2]> =
        LazyLock::new(|| [SIGNATURES, META_SIGNATURES].map(compile_signatures));
    let extension = get_extension(file);
    if is_listed(TABLE_EXTENSIONS, &extension) {
        return Ok(());
    }
    let sample = start[..start.floor_char_boundary(SAMPLE_BYTES)].trim_start();
    let sample = sample.replace("\r\n", "\n").replace(['\u{a0}', '\u{202f}'], " ");
    let found = COMPILED[usize::from(extension == "json")].iter().find(|(_, hint, patterns)| {
        sample.contains(hint) && patterns.iter().all(|pattern| pattern.is_match(&sample))
    });
    refuse_format(file, found.map(|&(kind, ..)| kind))
}

/// Whether `path` is a table that describes the other files, which the library turns into columns.
pub fn is_metadata_table(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    is_listed("csv tsv txt xlsx json jsonl", extension)
        && matches!(stem.rsplit(['_', ' ', '.', '-']).next(), Some("meta" | "metadata"))
}

/// Whether one file name occurs in two directories that are named after languages.
pub fn has_language_directories(files: &[impl AsRef<Path>]) -> bool {
    let mut languages = std::collections::HashMap::new();
    files.iter().map(AsRef::as_ref).any(|path| {
        let directory = path.parent().and_then(Path::file_name).unwrap_or_default();
        Language::from_name(&directory.to_string_lossy()).is_some_and(|language| {
            *languages.entry(path.file_name()).or_insert(language) != language
        })
    })
}
