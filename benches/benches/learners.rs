//! Day-to-day timings of de-core's rules: `cargo bench -p benches`.

use benches::Schedule;
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use de_core::Rule;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, block) in [("blocks", usize::MAX), ("rounds", 1)] {
        let mut group = criterion.benchmark_group(name);
        for (&rule, experts) in Rule::all().iter().flat_map(|rule| [(rule, 8), (rule, 256)]) {
            let game = Schedule::in_cache(experts, 1 << 18);
            let (losses, player) = (game.losses(), game.player(rule, None, false).unwrap());
            group.throughput(Throughput::Elements(game.cells() as u64));
            group.bench_function(BenchmarkId::new(rule.name(), experts), |timer| {
                let play = |player| game.play(player, &losses, block).unwrap();
                timer.iter_batched(|| player.clone(), play, BatchSize::SmallInput);
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
