//! What a Gomocup manager sets with `INFO`, and the time and memory that this leaves for a move.

use std::time::Duration;

use super::engine::TABLE_BYTES;
use super::shape::WinRule;

const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// A move takes at most one of so many parts of the time left for the game.
const MOVES_AHEAD: u32 = 16;
/// Kept back for a busy machine, with a twentieth of the move's time.
const TIME_MARGIN: Duration = Duration::from_millis(25);
/// The memory that is set aside for the program itself, its stack and the tables of shapes.
const RESERVED_BYTES: usize = 12 << 20;

/// The limits and rules that a Gomocup manager has set with `INFO` commands.
pub struct GomocupSettings {
    turn: Duration,
    /// Zero if the manager has said that there is no limit.
    game: Option<Duration>,
    left: Option<Duration>,
    rule: i64,
    pub table_bytes: usize,
    pub uses_delay_rule: bool,
}

impl GomocupSettings {
    pub fn new() -> Self {
        Self {
            turn: DEFAULT_TURN,
            game: None,
            left: None,
            rule: 0,
            table_bytes: TABLE_BYTES,
            uses_delay_rule: true,
        }
    }

    /// An unknown key, or a value that is no number, changes nothing: the protocol allows no answer.
    pub fn set(&mut self, key: &str, value: &str) {
        let Ok(number) = value.parse::<i64>() else { return };
        let time = Duration::from_millis(number.clamp(0, i32::MAX.into()) as u64);
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.turn = time,
            "timeout_match" => (self.game, self.left) = (Some(time), Some(time)),
            "time_left" => self.left = Some(time),
            "max_memory" => {
                let limit = usize::try_from(number).ok().filter(|&bytes| bytes > 0).unwrap_or(usize::MAX);
                self.table_bytes = limit.saturating_sub(RESERVED_BYTES).min(TABLE_BYTES);
            }
            "rule" => self.rule = number,
            "delay" => self.uses_delay_rule = number != 0,
            _ => {}
        }
    }

    pub fn rule(&self) -> Result<WinRule, String> {
        let name = match self.rule {
            0 => return Ok(WinRule::Freestyle),
            1 => return Ok(WinRule::ExactFive),
            2..4 => " (continuous game)",
            4..8 => " (renju)",
            8..16 => " (caro)",
            _ => "",
        };
        Err(format!("rule {}{name} is not supported, only 0 (freestyle) and 1 (exact five)", self.rule))
    }

    pub fn start_game(&mut self) {
        self.left = self.game;
    }

    pub fn time_for_move(&self) -> Duration {
        let left = self.left.filter(|_| self.game != Some(Duration::ZERO));
        let time = left.map_or(self.turn, |left| self.turn.min(left / MOVES_AHEAD));
        time.saturating_sub(time / 20 + TIME_MARGIN)
    }

    /// Keeps the game's clock, for a manager that does not send `time_left`.
    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.map(|left| left.saturating_sub(time));
    }
}
