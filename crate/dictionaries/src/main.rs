//! Writes each dictionary to the given folder, in the form that `install_dictionary` reads.

use std::error::Error;
use std::path::{Path, PathBuf};

use icu_provider::prelude::*;
use icu_segmenter::provider::{
    Baked, DictionaryBreakData, SegmenterDictionaryAutoV2, SegmenterDictionaryExtendedV2,
};

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder to write to")?);
    std::fs::create_dir_all(&directory)?;
    for name in ["thaidict", "laodict", "khmerdict", "burmesedict"] {
        write::<SegmenterDictionaryExtendedV2>(name, &directory)?;
    }
    write::<SegmenterDictionaryAutoV2>("cjdict", &directory)
}

fn write<M>(name: &str, directory: &Path) -> Result<(), Box<dyn Error>>
where
    M: DataMarker<DataStruct = DictionaryBreakData<'static>>,
    Baked: DataProvider<M>,
{
    let id = DataIdentifierBorrowed::for_marker_attributes(
        DataMarkerAttributes::from_str_or_panic(name),
    );
    let response: DataResponse<M> = Baked.load(DataRequest { id, ..Default::default() })?;
    let bytes = postcard::to_allocvec(response.payload.get()).map_err(|error| error.to_string())?;
    Ok(std::fs::write(directory.join(format!("{name}.bin")), bytes)?)
}
