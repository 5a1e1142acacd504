//! Games and simple opponents for the benchmark, which cannot reach into the crate.

use std::path::Path;
use std::time::Duration;

use fastrand::Rng;

use super::advice::{advise, until_a_limit};
use super::game::{Game, Scores, Turn};
use super::players::AlphaBeta;
use super::record::Record;
use super::rules::GameRules;
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::files::{FileLocation, read_file};
use crate::search::{Budget, Pool};
use crate::text::decode;

/// A way to choose moves.
#[derive(Clone, Copy, Debug)]
pub enum Contestant {
    /// The player of `sitcalc play`.
    General,
    /// Alpha-beta alone.
    AlphaBeta,
    /// The move whose random games score best.
    Flat,
    /// Any move.
    Random,
}

/// A game to measure.
pub struct Trial {
    record: Record,
    rng: Rng,
}

impl Trial {
    /// Reads and compiles a rule file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let origin = Some(FileLocation::on_disk(path));
        let rules = GameRules::read(&path.to_string_lossy(), &decode(&read_file(path)?), origin, None)?;
        Ok(Self { record: Record::new(rules.start()?)?, rng: Rng::with_seed(1) })
    }

    /// How many whole games of random moves it plays in a second, scores included.
    pub fn random_games_a_second(&mut self, time: Duration) -> Result<f64, Error> {
        let began = Instant::now();
        let start = self.record.game().position();
        let mut games = 0;
        while began.elapsed() < time {
            let some = |game: &mut dyn Game| {
                (0..20).try_for_each(|_| {
                    game.restore(&start);
                    random_game(game, &mut self.rng).map(drop)
                })
            };
            self.record.lend(some)??;
            games += 20;
        }
        Ok(f64::from(games) / began.elapsed().as_secs_f64())
    }

    /// Plays one game, with this time for a move. The scores are in the order of the players.
    pub fn play(&mut self, contestants: [Contestant; 2], time: Duration) -> Result<Vec<u8>, Error> {
        while self.record.undo()?.is_some() {}
        loop {
            let turn = self.record.turn().clone();
            if let Turn::Over(scores) = turn {
                return Ok(scores.to_vec());
            }
            let player = turn.player();
            let pool = Pool::new(1 << 30);
            let rng = &mut self.rng;
            let deadline = Instant::now() + time;
            let choice = match contestants[player % 2] {
                Contestant::General => {
                    advise(&mut self.record, time, rng.u64(..), &pool)?.map_or(0, |it| it.choice)
                }
                Contestant::Flat => self.record.lend(|game| flat(game, &turn, deadline, rng))??,
                Contestant::Random => rng.usize(..turn.moves()),
                Contestant::AlphaBeta => {
                    let budget = Budget::new(&pool, Some(deadline));
                    let mut latest = None;
                    let searched =
                        self.record.lend(|game| AlphaBeta::new(player, &budget).deepen(game, &mut latest))?;
                    until_a_limit(searched).map(|()| latest.map_or(0, |found| found.choice))?
                }
            };
            self.record.play(choice)?;
        }
    }
}

fn random_game(game: &mut dyn Game, rng: &mut Rng) -> Result<Scores, Error> {
    loop {
        match game.turn()? {
            Turn::To { moves, .. } => game.play(rng.u32(..moves as u32) as usize)?,
            Turn::Over(scores) => return Ok(scores),
        }
    }
}

fn flat(game: &mut dyn Game, turn: &Turn, deadline: Instant, rng: &mut Rng) -> Result<usize, Error> {
    let position = game.position();
    let mut sums = vec![0_u64; turn.moves()];
    while Instant::now() < deadline {
        for (choice, sum) in sums.iter_mut().enumerate() {
            game.restore(&position);
            game.turn()?;
            game.play(choice)?;
            *sum += u64::from(random_game(game, rng)?[turn.player()]);
        }
    }
    Ok((0..sums.len()).max_by_key(|&choice| sums[choice]).unwrap_or(0))
}
