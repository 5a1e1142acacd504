//! The `sitcalc` command.

fn main() -> std::process::ExitCode {
    sitcalc::run_command_line()
}
