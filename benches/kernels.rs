//! The inner loops of the searches, with and without vector instructions: `cargo bench --features kernels --bench kernels`.

use std::time::{Duration, Instant};

use sitcalc::kernels::{each_kernel, set_portable};

const SMALL: &str = "\
##########
#    #   #
# ##    @#
#  $ # # #
## # $ $ #
# $ .## ##
# $#.$   #
# ....#  #
##########";

const LARGE: &str = "\
####################
#    #   #    #    #
# $  $     $    $  #
#    #   #  ##     #
## # ## ## ##   #  #
#  $     $    $    #
#  #   #  ##     $ #
#    $ ## #   ##   #
#    #   $  $      #
### ######## ###   #
#      #....   #   #
#  $    ....     $ #
#      #.... ## $  #
### ## # ..     @  #
  #    #######     #
  ######     #######";

fn main() {
    println!("{:34} {:>9} {:>9}", "Nanoseconds for a position", "portable", "vector");
    println!("6 crates, 2 words");
    each_kernel::<2>(SMALL, &mut compare);
    println!("14 crates, 8 words");
    each_kernel::<8>(LARGE, &mut compare);
}

/// The two take turns, and the best turn of each counts.
fn compare(name: &str, positions: usize, job: &mut dyn FnMut()) {
    let (began, mut best) = (Instant::now(), [f64::INFINITY; 2]);
    while began.elapsed() < Duration::from_millis(300) {
        for (is_portable, best) in [true, false].into_iter().zip(&mut best) {
            set_portable(is_portable);
            let turn = Instant::now();
            job();
            *best = best.min(turn.elapsed().as_secs_f64() * 1e9 / positions as f64);
        }
    }
    println!("  {name:32} {:9.0} {:9.0}  {:.1} times", best[0], best[1], best[0] / best[1]);
}
