//! What a worker sets up before it runs anything else, in every module that has threads.

use std::cell::OnceCell;
use std::hint::black_box;

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::MessagePort;

thread_local! {
    // A JavaScript object belongs to one worker, while the panic hook is shared by all.
    static PORT: OnceCell<MessagePort> = const { OnceCell::new() };
}

/// Posts the message of a panic on this thread to `port`, just before the module traps.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics(port: MessagePort) {
    PORT.with(|slot| drop(slot.set(port)));
    std::panic::set_hook(Box::new(|panic| {
        let message = Object::new();
        set_property(&message, "type", "crash");
        set_property(&message, "cause", &panic.to_string());
        PORT.with(|slot| drop(slot.get().map(|port| port.post_message(&message))));
    }));
}

/// Grows the heap once, ahead of need. Each growth of a shared memory interrupts every thread,
/// and pages cost nothing until they are written.
#[wasm_bindgen(js_name = reserveHeap)]
pub fn reserve_heap(bytes: usize) {
    let mut block = Vec::<u8>::new();
    drop(block.try_reserve_exact(bytes));
    black_box(block);
}

/// Creates the error that reaches the caller as a `PolytopicError`.
pub fn create_error(code: &str, message: &str) -> JsValue {
    let error = js_sys::Error::new(message);
    error.set_name("PolytopicError");
    set_property(&error, "code", code);
    error.into()
}

fn set_property(object: &JsValue, key: &str, value: &str) {
    drop(Reflect::set(object, &key.into(), &value.into()));
}
