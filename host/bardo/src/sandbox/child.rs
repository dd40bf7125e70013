//! Compiling in a child process: the compiler has no limits of its own, but a process can be ended.

use std::{
    env,
    ffi::OsString,
    io::{self, Read, Write},
    path::PathBuf,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use bardo_core::decode::brief;

use super::engine::{self, Compiled, Data};

const MAX_MEMORY_BYTES: u64 = 4 << 30;
/// Tells the child the one setting in which engines differ.
const MAPS_DATA: &str = "BARDO_COMPILER_MAPS_DATA";

#[derive(Clone)]
pub(super) struct Compiler {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub timeout: Duration,
}

fn read_all(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A pipe that breaks leaves short output, which its digest gives away.
    let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
    bytes
}

impl Compiler {
    pub fn compile(&self, wasm: &[u8], data: Data) -> Result<Compiled, String> {
        let mut child = Command::new(&self.program)
            .args(&self.args)
            .env(MAPS_DATA, (data == Data::Mapped).to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| {
                format!("cannot run {} to compile it: {error}", self.program.display())
            })?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (output, complaint) = thread::scope(|scope| {
            let (done, output) = mpsc::channel();
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(wasm)));
            scope.spawn(move || done.send(read_all(stdout)));
            let complaint = scope.spawn(move || read_all(stderr));
            let output = output.recv_timeout(self.timeout);
            if output.is_err() {
                let _ = child.kill();
            }
            (output, complaint.join().unwrap_or_default())
        });
        let status = child.wait().map_err(|error| format!("lost the compiler: {error}"))?;
        let Ok(output) = output else {
            return Err(format!(
                "took over {:?} to compile; on a slow or busy machine, allow longer \
                 (BARDO_COMPILE_SECONDS for the `bardo` command), or else make it smaller",
                self.timeout
            ));
        };
        Compiled::from_own_bytes(output).ok_or_else(|| {
            let complaint = brief(String::from_utf8_lossy(&complaint).trim(), 2000);
            match status.code() {
                Some(_) if !complaint.is_empty() => complaint,
                _ => format!(
                    "ended the compiler ({status}), which may use {} GiB; make it smaller",
                    MAX_MEMORY_BYTES >> 30
                ),
            }
        })
    }
}

pub(super) fn serve() -> Result<(), String> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{
            Resource, Rlimit, Signal, set_parent_process_death_signal, setrlimit,
        };
        // Only the parent keeps the time limit, so the child must not outlive it.
        let _ = set_parent_process_death_signal(Some(Signal::KILL));
        let most = Some(MAX_MEMORY_BYTES);
        // This fails only under a limit that is already lower.
        let _ = setrlimit(Resource::Data, Rlimit { current: most, maximum: most });
    }
    let is_mapped = env::var_os(MAPS_DATA).is_some_and(|it| it == "true");
    let data = if is_mapped { Data::Mapped } else { Data::Copied };
    let engine = engine::new(data).map_err(|error| format!("{error:#}"))?;
    let compiled = Compiled::from_wasm(&engine, &read_all(Some(io::stdin())))?;
    let mut stdout = io::stdout();
    stdout.write_all(compiled.bytes()).and_then(|()| stdout.flush()).map_err(|e| e.to_string())
}
