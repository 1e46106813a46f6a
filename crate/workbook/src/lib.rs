//! Reads the cells of an XLSX, XLSB, XLS or ODS workbook. Header detection is the core's, in
//! `readers::worksheet`.

mod cell;
mod package;
mod sheet_writer;

use std::io::Cursor;
use std::rc::Rc;

use calamine::{DataRef, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};
use wasm_bindgen::prelude::*;

use crate::cell::convert_cell;
use crate::package::{has_entry, has_merged_cells, rewrite_archive};
use crate::sheet_writer::SheetWriter;

/// The start of a compound file, the container of XLS.
const COMPOUND_FILE_SIGNATURE: [u8; 2] = [0xd0, 0xcf];
/// From this value on, a float may have lost digits of an integer.
const MIN_ROUNDED_INTEGER: f64 = (1_u64 << 53) as f64;

type Bytes = Cursor<Rc<[u8]>>;

#[wasm_bindgen]
pub struct Workbook {
    sheets: Sheets<Bytes>,
    /// The archive of an XLSX file, until its long integers have been quoted.
    unquoted_archive: Option<Rc<[u8]>>,
    has_merged_cells: bool,
}

#[wasm_bindgen]
impl Workbook {
    /// The format is detected from `bytes`, since extensions are often wrong.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Result<Self, JsError> {
        if bytes.starts_with(&COMPOUND_FILE_SIGNATURE) {
            let sheets = Sheets::Xls(Xls::new(Cursor::new(bytes.into()))?);
            return Ok(Self { sheets, unquoted_archive: None, has_merged_cells: true });
        }
        let archive: Rc<[u8]> = rewrite_archive(&bytes, false)?.into();
        drop(bytes);
        let cursor = Cursor::new(archive.clone());
        let (sheets, has_merged_cells) = match () {
            _ if has_entry(&archive, "content.xml")? => (Sheets::Ods(Ods::new(cursor)?), false),
            _ if has_entry(&archive, "xl/workbook.bin")? => {
                (Sheets::Xlsb(Xlsb::new(cursor)?), true)
            }
            _ => (Sheets::Xlsx(Xlsx::new(cursor)?), has_merged_cells(&archive)?),
        };
        Ok(Self { sheets, unquoted_archive: Some(archive), has_merged_cells })
    }

    /// Returns the names of the sheets that have cells, which chart sheets do not.
    #[wasm_bindgen(js_name = listSheets)]
    pub fn list_sheets(&self, includes_hidden: bool) -> Vec<String> {
        (self.sheets.sheets_metadata().iter())
            .filter(|sheet| sheet.typ == SheetType::WorkSheet)
            .filter(|sheet| includes_hidden || sheet.visible == SheetVisible::Visible)
            .map(|sheet| sheet.name.clone())
            .collect()
    }

    /// Returns the lines that `sheet_writer` describes.
    #[wasm_bindgen(js_name = readSheet)]
    pub fn read_sheet(&mut self, name: &str) -> Result<Vec<u8>, JsError> {
        let (merged_ranges, is_1904) = match &mut self.sheets {
            Sheets::Xlsx(book) if !self.has_merged_cells => (Vec::new(), book.has_1904_epoch()),
            Sheets::Xlsx(book) => (book.merge_cells_by_sheet_name(name)?, book.has_1904_epoch()),
            Sheets::Xlsb(book) => (book.merge_cells_by_sheet_name(name)?, book.has_1904_epoch()),
            Sheets::Xls(book) => (book.merge_cells_by_sheet_name(name)?, book.has_1904_epoch()),
            Sheets::Ods(_) => (Vec::new(), false),
        };
        let mut writer = SheetWriter::new(merged_ranges);
        let Sheets::Xlsx(book) = &mut self.sheets else {
            let range = self.sheets.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                if let Some(value) = convert_cell(data.clone(), "", is_1904) {
                    writer.push((top + row as u32, left + column as u32), value)?;
                }
            }
            return Ok(writer.finish()?);
        };
        let mut reader = book.worksheet_cells_reader(name)?;
        while let Some((cell, style_id)) = reader.next_cell_with_style_id()? {
            if matches!(cell.get_value(), DataRef::Float(MIN_ROUNDED_INTEGER..))
                && let Some(archive) = self.unquoted_archive.take()
            {
                drop(reader);
                *book = Xlsx::new(Cursor::new(rewrite_archive(&archive, true)?.into()))?;
                return self.read_sheet(name);
            }
            let format =
                reader.styles().get(style_id).and_then(|style| style.number_format.as_ref());
            let format_code = format.map_or("", |format| &format.format_code);
            if let Some(value) = convert_cell(cell.get_value().clone().into(), format_code, is_1904)
            {
                writer.push(cell.get_position(), value)?;
            }
        }
        Ok(writer.finish()?)
    }
}
