//! A table as the parts of a Word document. The caller puts them in a zip archive.

use super::paper_table::{Cell, PaperTable, Run, is_right_to_left, join_runs};

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>"#;
/// A4, in twentieths of a point.
const PAGE_SIZE: [usize; 2] = [11906, 16838];
const MARGIN: usize = 1134;

/// Returns the path and content of each part.
pub fn list_parts(table: &PaperTable) -> [(&'static str, String); 3] {
    [
        ("[Content_Types].xml", CONTENT_TYPES),
        ("_rels/.rels", RELATIONSHIPS),
        ("word/document.xml", &format_document(table)),
    ]
    .map(|(path, content)| (path, [DECLARATION, "<!-- ", table.title, " -->", content].concat()))
}

fn format_document(table: &PaperTable) -> String {
    let (width, height, orientation) = match table.is_landscape {
        true => (PAGE_SIZE[1], PAGE_SIZE[0], "landscape"),
        false => (PAGE_SIZE[0], PAGE_SIZE[1], "portrait"),
    };
    let format_column =
        |percent| format!(r#"<w:gridCol w:w="{}"/>"#, (width - 2 * MARGIN) * percent / 100);
    let grid: String = table.column_percents.iter().map(format_column).collect();
    let mut rows = String::new();
    for (index, row) in table.rows.iter().enumerate() {
        rows.extend([
            "<w:tr><w:trPr><w:cantSplit/>",
            if index == 0 { "<w:tblHeader/>" } else { "" },
            "</w:trPr>",
        ]);
        row.iter().for_each(|cell| rows.extend(["<w:tc>", &format_paragraph(cell), "</w:tc>"]));
        rows.push_str("</w:tr>");
    }
    let note = format_paragraph(&table.note);
    format!(
        r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/><w:insideH w:val="single" w:sz="2"/></w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>{note}<w:sectPr><w:pgSz w:w="{width}" w:h="{height}" w:orient="{orientation}"/><w:pgMar w:top="{MARGIN}" w:right="{MARGIN}" w:bottom="{MARGIN}" w:left="{MARGIN}" w:header="0" w:footer="0" w:gutter="0"/></w:sectPr></w:body></w:document>"#
    )
}

fn format_paragraph(cell: &Cell) -> String {
    let (bidi, rtl) = if is_right_to_left(cell) { ("<w:bidi/>", "<w:rtl/>") } else { ("", "") };
    let format_run = |run: &Run, out: &mut String| {
        let bold = if run.is_bold { "<w:b/><w:bCs/>" } else { "" };
        out.extend(["<w:r><w:rPr>", bold, rtl, r#"</w:rPr><w:t xml:space="preserve">"#]);
        for character in run.text.chars() {
            match character {
                '&' => out.push_str("&amp;"),
                '<' => out.push_str("&lt;"),
                '>' => out.push_str("&gt;"),
                _ => out.push(character),
            }
        }
        out.push_str("</w:t></w:r>");
    };
    let mut separator = String::new();
    format_run(&Run { text: ", ".into(), is_bold: false }, &mut separator);
    let runs = join_runs(cell, &separator, &format_run);
    format!(r#"<w:p><w:pPr>{bidi}<w:spacing w:before="40" w:after="40"/></w:pPr>{runs}</w:p>"#)
}
