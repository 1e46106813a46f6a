//! A table as a LaTeX document.

use std::io::{self, Write};

use super::paper_table::{Cell, PaperTable, Run, is_right_to_left, join_runs};
use crate::text::segmenter::is_han;

/// A longer word gets optional hyphens, since it may be wider than its column.
const MAX_UNBROKEN_LENGTH: usize = 18;

/// Returns the script of a character that Noto Serif lacks, as its font and fontspec name it.
fn find_script(character: char) -> Option<&'static str> {
    Some(match character {
        '\u{590}'..='\u{5ff}' => "Hebrew",
        '\u{600}'..='\u{77f}' => "Arabic",
        '\u{900}'..='\u{97f}' => "Devanagari",
        '\u{980}'..='\u{9ff}' => "Bengali",
        '\u{b80}'..='\u{bff}' => "Tamil",
        '\u{e00}'..='\u{e7f}' => "Thai",
        '\u{3000}'..='\u{30ff}' | '가'..='힣' | '\u{ff00}'..='\u{ffef}' => "CJK",
        _ => return is_han(character).then_some("CJK"),
    })
}

pub fn write(mut out: impl Write, table: &PaperTable) -> io::Result<()> {
    let characters = || {
        table.rows.iter().flatten().flatten().chain(&table.note).flat_map(|run| run.text.chars())
    };
    let mut preamble = String::new();
    let needs_unicode =
        characters().any(|character| character > 'ÿ' && !"œŒ’…−".contains(character));
    for script in characters().filter_map(find_script) {
        if !preamble.contains(script) {
            let has_kana =
                || characters().any(|character| matches!(character, '\u{3040}'..='\u{30ff}'));
            let font = match script {
                "CJK" if has_kana() => "Serif CJK JP",
                "CJK" => "Serif CJK SC",
                "Arabic" => "Naskh Arabic",
                _ => &format!("Serif {script}"),
            };
            preamble += &format!("\\newfontfamily\\font{script}{{Noto {font}}}[Script={script}]\n");
        }
    }
    let (compiler, fonts) = match needs_unicode {
        true => (
            "XeLaTeX, and the Noto fonts",
            "\\usepackage{fontspec}\n\\setmainfont{Noto Serif}\n\\TeXXeTstate=1",
        ),
        false => ("pdfLaTeX", "\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}"),
    };
    let orientation = if table.is_landscape { ",landscape" } else { "" };
    let format_column = |percent| {
        format!(
            r">{{\raggedright\arraybackslash}}p{{\dimexpr 0.{percent:02}\linewidth-2\tabcolsep}}"
        )
    };
    let (title, columns) =
        (table.title, String::from_iter(table.column_percents.iter().map(format_column)));
    writeln!(
        out,
        r"% {title} Compile it with {compiler}.
\documentclass{{article}}
\usepackage[a4paper,margin=2cm{orientation}]{{geometry}}
\usepackage{{array,booktabs,longtable}}
{fonts}
{preamble}\begin{{document}}
\small
\begin{{longtable}}{{{columns}}}
\toprule"
    )?;
    for (index, row) in table.rows.iter().enumerate() {
        let cells: Vec<_> = row.iter().map(format_cell).collect();
        let rule = if index == 0 { r"\midrule \endhead" } else { r"\addlinespace" };
        writeln!(out, r"{} \\ {rule}", cells.join(" & "))?;
    }
    let note = format_cell(&table.note);
    writeln!(out, "\\bottomrule\n\\end{{longtable}}\n{note}\n\\end{{document}}")
}

fn format_cell(cell: &Cell) -> String {
    let text = join_runs(cell, ", ", &format_run);
    if is_right_to_left(cell) { format!(r"\leavevmode\beginR {text}\endR") } else { text }
}

fn format_run(run: &Run, out: &mut String) {
    out.push_str(if run.is_bold { r"\textbf{" } else { "" });
    let mut open_script = None;
    let is_long = run.text.split(' ').any(|word| word.chars().count() > MAX_UNBROKEN_LENGTH);
    for (index, character) in run.text.chars().enumerate() {
        // A joiner belongs to the word around it.
        let script = if character == '\u{200c}' { open_script } else { find_script(character) };
        if script != open_script {
            out.extend(open_script.map(|_| "}"));
            out.extend(script.into_iter().flat_map(|script| [r"{\font", script, " "]));
            open_script = script;
        }
        if is_long && script.is_none() && index > 0 && index % 5 == 0 && character.is_alphabetic() {
            out.push_str(r"\-");
        }
        match character {
            '\\' => out.push_str(r"\textbackslash{}"),
            '−' => out.push_str("$-$"),
            '~' => out.push_str(r"\textasciitilde{}"),
            '^' => out.push_str(r"\textasciicircum{}"),
            '"' => out.push_str(r"\textquotedbl{}"),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', character]),
            // These would form ligatures, such as a dash from two hyphens.
            '-' | '<' | '>' | '`' | '\'' | ',' if out.ends_with([character, '!', '?']) => {
                out.extend([r"\kern0pt", character.encode_utf8(&mut [0; 4])]);
            }
            _ => out.push(character),
        }
    }
    out.extend(open_script.map(|_| "}"));
    out.push_str(if run.is_bold { "}" } else { "" });
}
