//! Parses chunks on several threads, and visits their blocks in the file's order.
//!
//! Each thread reads a chunk, parses it, and waits for the visitor to be passed on from the
//! thread that took the chunk before. So a block is used on the core that made it, and no more
//! blocks exist than threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use super::Block;
use super::chunks::Chunks;
use super::fault::Fault;
use super::parse::Parser;

/// More threads than this only wait for the visitor.
const MOST_THREADS: usize = 8;

/// Visits every block until the visitor breaks, and says whether it did.
pub(super) fn visit_blocks(
    chunks: Chunks,
    first_line: u64,
    parser: &Parser,
    visitor: impl FnMut(&mut Block) -> ControlFlow<()> + Send,
) -> Result<ControlFlow<()>, Fault> {
    let (first, turn) = channel();
    let _ = first.send((visitor, first_line));
    let queue = Mutex::new((chunks, turn));
    let work = || {
        let (mut buffer, mut block) = (Vec::new(), Block::default());
        loop {
            let (pass_on, next_turn) = channel();
            let (chunk, turn) = {
                let (chunks, last_turn) = &mut *queue.lock().ok()?;
                (chunks.next(&mut buffer).transpose()?, std::mem::replace(last_turn, next_turn))
            };
            let parsed = chunk
                .map_err(|problem| problem.at(0, None))
                .and_then(|chunk| parser.parse(chunk, &mut block));
            // A thread that stops drops its sender, which stops the next.
            let (mut visitor, line) = turn.recv().ok()?;
            let lines = match parsed {
                Ok(lines) => lines,
                Err(fault) => return Some(Err(Fault { line: line + fault.line, ..fault })),
            };
            block.first_line = line;
            if block.len() > 0 && visitor(&mut block).is_break() {
                return Some(Ok(ControlFlow::Break(())));
            }
            let _ = pass_on.send((visitor, line + lines));
        }
    };
    let stops = rayon::broadcast(|thread| (thread.index() < MOST_THREADS).then(work).flatten());
    stops.into_iter().flatten().next().unwrap_or(Ok(ControlFlow::Continue(())))
}
