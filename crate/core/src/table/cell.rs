//! The cells and rows of a table.

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Text(String),
    Number(f64),
    Boolean(bool),
}

impl Cell {
    /// Returns the trimmed text of a text cell.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text.trim()) } else { None }
    }

    pub fn is_blank(&self) -> bool {
        *self == Self::Empty || self.text() == Some("")
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => out.write_str(text.trim()),
            Self::Number(number) => number.fmt(out),
            Self::Boolean(value) => value.fmt(out),
        }
    }
}

/// Cells are in the order of the columns. A row may lack the last ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The 1-based line at which the row starts in its file.
    pub line: u32,
    pub cells: Vec<Cell>,
}
