//! A table for a paper, to be written for Word or LaTeX.

/// A piece of a cell's text. It has no control character.
pub(super) struct Run {
    pub text: String,
    pub is_bold: bool,
}

/// A cell's runs are separated by commas.
pub(super) type Cell = Vec<Run>;

pub struct PaperTable {
    /// Written as a comment, by which a file of this kind is recognized.
    pub(super) title: &'static str,
    /// The first is the header.
    pub(super) rows: Vec<Vec<Cell>>,
    /// The width of each column, in percent of the table's.
    pub(super) column_percents: Vec<usize>,
    pub(super) is_landscape: bool,
    /// Goes below the table.
    pub(super) note: Cell,
}

pub(super) fn create_run(text: &str, is_bold: bool) -> Run {
    let is_invalid =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    Run { text: text.replace(is_invalid, " "), is_bold }
}

impl PaperTable {
    /// Returns each row's cells as plain text, with `*` after each bold run below the header.
    pub(super) fn to_text_rows(&self) -> Vec<Vec<String>> {
        let format_row = |(index, row): (usize, &Vec<Cell>)| {
            let format_run = |run: &Run, out: &mut String| {
                out.extend([run.text.as_str(), if run.is_bold && index > 0 { "*" } else { "" }]);
            };
            row.iter().map(|cell| join_runs(cell, ", ", &format_run)).collect()
        };
        self.rows.iter().enumerate().map(format_row).collect()
    }
}

pub(super) fn join_runs(
    cell: &Cell,
    separator: &str,
    format_run: &dyn Fn(&Run, &mut String),
) -> String {
    let mut text = String::new();
    for (index, run) in cell.iter().enumerate() {
        text.push_str(if index > 0 { separator } else { "" });
        format_run(run, &mut text);
    }
    text
}

/// Whether the first letter of `cell` is in the Hebrew or Arabic script.
pub(super) fn is_right_to_left(cell: &Cell) -> bool {
    let mut characters = cell.iter().flat_map(|run| run.text.chars());
    matches!(characters.find(|character| character.is_alphabetic()), Some('\u{590}'..='\u{77f}'))
}
