//! File modes and signals.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::time::Duration;

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};

use crate::fixture::TestDirectory;

/// Starts the command with a umask of 0, and with this disposition of `signal`.
fn spawn(directory: &TestDirectory, line: &str, signal: i32, disposition: usize) -> Child {
    let mut command = directory.create_command(line);
    // SAFETY: `signal` and `umask` are async-signal-safe.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, disposition);
            libc::umask(0);
            Ok(())
        });
    }
    command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
}

fn send_signal(child: &Child, signal: i32) {
    // SAFETY: the child has not been waited for, so the process id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

/// Returns once `infer` has read from its open pipe, and so has an incomplete output.
fn start_inference(directory: &TestDirectory, signal: i32, disposition: usize) -> Child {
    directory.run("train texts.csv -o m -k 3");
    let mut child = spawn(directory, "infer m /dev/stdin --format csv -o out", signal, disposition);
    child.stdin.as_mut().unwrap().write_all(&directory.read("texts.csv").repeat(100)).unwrap();
    assert!(directory.list(".")[0].starts_with(".polytopic-"));
    child
}

#[test]
fn job_files_are_private_unless_the_directory_is_shared_on_purpose() {
    let directory = TestDirectory::new(30);
    let get_mode =
        |name: &str| directory.path(name).metadata().unwrap().permissions().mode() & 0o777;
    for (work, old_mode, expected) in
        [("new", None, 0o600), ("open", Some(0o777), 0o600), ("shared", Some(0o2770), 0o660)]
    {
        if let Some(mode) = old_mode {
            fs::create_dir(directory.path(work)).unwrap();
            fs::set_permissions(directory.path(work), Permissions::from_mode(mode)).unwrap();
        }
        let line = format!("train texts.csv -o m --max-passes 1 --work {work}");
        assert!(spawn(&directory, &line, SIGINT, SIG_DFL).wait().unwrap().success());
        let names = directory.list(work);
        assert_eq!(names, ["checkpoint", "gamma-1-0", "job.json", "lock", "sample", "shard-0"]);
        for name in names {
            assert_eq!(get_mode(&format!("{work}/{name}")), expected, "{work}/{name}");
        }
    }
    assert_eq!(get_mode("new"), 0o700);
}

#[test]
fn a_signal_during_inference_leaves_no_partial_output() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let directory = TestDirectory::new(90);
        let mut child = start_inference(&directory, signal, SIG_DFL);
        let _open_pipe = child.stdin.take();
        send_signal(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(directory.list("."), ["m", "prior", "texts.csv"]);
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let directory = TestDirectory::new(90);
    let mut child = start_inference(&directory, SIGHUP, SIG_IGN);
    send_signal(&child, SIGHUP);
    assert!(child.wait().unwrap().success());
    assert_eq!(directory.list("."), ["m", "out", "prior", "texts.csv"]);
}

#[test]
fn a_signal_before_the_first_checkpoint_removes_the_job() {
    let directory = TestDirectory::new(6000);
    let mut child = spawn(&directory, "train texts.csv -o m --stream -k 1000", SIGINT, SIG_DFL);
    while !directory.path("m.work/shard-0").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    send_signal(&child, SIGINT);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert_eq!(directory.list("."), ["prior", "texts.csv"]);
}
