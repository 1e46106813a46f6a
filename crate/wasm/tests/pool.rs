//! The pool is global, so one test starts it and checks everything that needs it.
#![cfg(target_arch = "wasm32")]

use std::sync::Barrier;

use polytopic_wasm::init_thread_pool;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

#[wasm_bindgen_test]
async fn two_threads_work_at_once_in_one_memory() {
    JsFuture::from(init_thread_pool(2)).await.unwrap();

    // Neither thread passes the barrier unless the other is running too.
    let barrier = Barrier::new(2);
    let threads = rayon::broadcast(|thread| {
        barrier.wait();
        thread.index()
    });
    assert_eq!(threads, [0, 1]);
}
