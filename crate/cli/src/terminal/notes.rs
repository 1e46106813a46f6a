//! Informational messages. They are printed only on success, so that an error is the only line.

use std::cell::RefCell;
use std::collections::BTreeSet;

thread_local! {
    static NOTES: RefCell<BTreeSet<String>> = RefCell::default();
}

pub fn add(note: &str) {
    NOTES.with_borrow_mut(|notes| notes.insert(format!("note: {note}")));
}

pub fn take() -> BTreeSet<String> {
    NOTES.take()
}
