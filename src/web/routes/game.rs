//! A game after some moves, and the computer's next.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Request, messages};
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::games::gomoku::{Gomoku, WinRule};
use crate::games::{GamePicture, GameRules, Gesture, Record, Turn, advise, gestures, winning_line};
use crate::hash::hash_of;
use crate::print::{json_line, picture};
use crate::tasks::{Puzzle, scoreboard};
use crate::web::job_class::JobClass;
use crate::web::posted::PostedFiles;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GameRequest {
    source: Option<PostedFiles>,
    gomoku: Option<GomokuBoard>,
    #[serde(default)]
    past: Vec<String>,
    /// A move to try after those, as `sitcalc play` takes it.
    attempt: Option<String>,
    /// Clicked squares that make no move, to be explained. As an `attempt` they might match some move loosely.
    why_not: Option<String>,
    /// The game stops before a past move that is not legal, and the refusal is about that.
    #[serde(default)]
    partly: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThinkRequest {
    source: Option<PostedFiles>,
    gomoku: Option<GomokuBoard>,
    #[serde(default)]
    past: Vec<String>,
    seconds: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GomokuBoard {
    size: usize,
    #[serde(default)]
    exact: bool,
}

pub fn game(request: &Request) -> Answer {
    let GameRequest { source, gomoku, past, attempt, why_not, partly } = request.parse()?;
    let puzzle = source.as_ref().map(PostedFiles::puzzle).transpose()?;
    let mut record = start(puzzle.as_ref(), gomoku)?;
    let refusal = match (replay(&mut record, &past)?, attempt, why_not) {
        (Some(illegal), ..) if partly => Some(illegal),
        (Some(illegal), ..) => return Err(Error::new("past", illegal).into()),
        (None, Some(attempt), _) => match record.find(&attempt) {
            Ok(choice) => record.play(choice).map(|()| None)?,
            Err(reason) => Some(reason),
        },
        (None, None, Some(squares)) => Some(record.lend(|game| game.refusal(&squares))?),
        (None, None, None) => None,
    };
    let rules = puzzle.as_ref().and_then(|puzzle| puzzle.rules()?.ok());
    let drawn = record.game().picture();
    let moves = gestures(&mut record, drawn.as_ref())?;
    let line = drawn.as_ref().map(|drawn| winning_line(&mut record, drawn)).transpose()?;
    let players = record.game().players().iter().map(|it| json!({ "name": it.name, "random": it.is_random }));
    Ok(json_line(&json!({
        "title": rules.and_then(GameRules::title),
        "variants": rules.map_or(&[][..], GameRules::variants),
        "warnings": messages(&rules.map(GameRules::warnings).unwrap_or_default()),
        "players": players.collect::<Vec<Value>>(),
        "record": Vec::from_iter(record.past().iter().map(|step| json!({ "player": step.player, "name": step.name }))),
        "turn": if let Turn::To { player, .. } = record.turn() { Some(player) } else { None },
        "scores": if let Turn::Over(scores) = record.turn() { Some(&scores[..]) } else { None },
        "result": scoreboard(&record).as_deref().map(picture::result),
        "moves": Vec::from_iter(moves.iter().map(offer)),
        "picture": drawn.as_ref().map(board),
        "line": line.unwrap_or_default(),
        "remarks": drawn.map_or_else(|| record.game().remarks(), |drawn| drawn.notes),
        "refusal": refusal,
    })))
}

pub fn think(request: &Request) -> Answer {
    let ThinkRequest { source, gomoku, past, seconds } = request.parse()?;
    let puzzle = source.as_ref().map(PostedFiles::puzzle).transpose()?;
    let mut record = start(puzzle.as_ref(), gomoku)?;
    if let Some(illegal) = replay(&mut record, &past)? {
        return Err(Error::new("past", illegal).into());
    }
    let time = JobClass::Analysis.time(seconds.unwrap_or(1.0));
    let advice = advise(&mut record, time, hash_of(Instant::now()), &JobClass::Analysis.pool())?;
    let advice = advice.ok_or_else(|| Error::new("past", "the game is over"))?;
    Ok(json_line(&json!({ "move": record.game().name(advice.choice), "reason": advice.reason })))
}

fn start(puzzle: Option<&Puzzle>, gomoku: Option<GomokuBoard>) -> Result<Record, Error> {
    Record::new(match (puzzle.map(Puzzle::rules), gomoku) {
        (Some(Some(rules)), None) => rules?.start()?,
        (None, Some(GomokuBoard { size, exact })) => {
            let rule = if exact { WinRule::ExactFive } else { WinRule::Freestyle };
            Box::new(Gomoku::new(size, size, rule).map_err(|message| Error::new("gomoku", message))?)
        }
        _ => {
            let message = "give either `gomoku`, or a `source` whose file ends in .hrf or .zrf";
            return Err(Error::new("request", message));
        }
    })
}

/// Stops at a move that is not legal, and gives the reason.
fn replay(record: &mut Record, past: &[String]) -> Result<Option<String>, Error> {
    for name in past {
        match record.find(name) {
            Ok(choice) => record.play(choice)?,
            Err(why) => return Ok(Some(format!("{name} is not a legal move: {why}"))),
        }
    }
    Ok(None)
}

fn offer(Gesture { name, squares, origin, names_column, needs_button }: &Gesture) -> Value {
    json!({ "name": name, "squares": squares, "origin": origin, "column": names_column, "button": needs_button })
}

fn board(GamePicture { columns, rows, squares, .. }: &GamePicture) -> Value {
    let squares = squares.iter().map(|square| {
        let (name, piece) = square.as_ref().map(|square| (&square.name, square.piece.as_ref()))?;
        let piece = piece.map(|it| json!({ "sign": it.sign, "name": it.name, "owner": it.owner }));
        Some(json!({ "name": name, "piece": piece }))
    });
    json!({ "columns": columns, "rows": rows, "squares": Vec::from_iter(squares) })
}
