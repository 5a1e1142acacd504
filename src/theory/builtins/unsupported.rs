//! The predicates that SWI-Prolog has and we lack, so that a call of one is not taken for a missing definition.

/// They change the clauses, or the way in which later ones are read.
const CHANGING: &str = "abolish/1-2 assert/1-2 asserta/1-2 assertz/1-2 compile_predicates/1 consult/1 \
    copy_predicate_clauses/2 dynamic/1-2 ensure_loaded/1 load_files/1-2 op/3 reconsult/1 retract/1 \
    retractall/1 set_prolog_flag/2 unload_file/1 use_module/1-2";

const STATE: &str = "abolish_all_tables/0 b_getval/2 b_setval/2 clause/2-3 current_op/3 current_predicate/2 \
    current_prolog_flag/2 erase/1 flag/3 garbage_collect/0 gensym/2 nb_current/2 nb_getval/2 nb_setarg/3 nb_setval/2 \
    predicate_property/2 recorda/2-3 recorded/2-3 recordz/2-3 setarg/3 style_check/1 table/1";

const CONTROL: &str = "abort/0 assertion/1 call_cleanup/2 call_nth/2 call_residue_vars/2 \
    call_with_depth_limit/3 call_with_inference_limit/3 call_with_time_limit/2 catch/3 catch_with_backtrace/3 \
    distinct/1-2 domain_error/2 existence_error/2 findnsols/4-5 freeze/2 halt/0-1 \
    instantiation_error/1 limit/2 order_by/2 phrase/2-3 setup_call_cleanup/3 thread_create/2-3 \
    thread_join/1-2 throw/1 tnot/1 type_error/2 when/2";

const OUTSIDE: &str = "close/1-2 current_input/1 current_output/1 debug/3 exists_file/1 format/3 get_char/1-2 \
    get_code/1-2 get_single_char/1 get_time/1 get0/1 listing/0-1 nl/1 nodebug/0 notrace/0 open/3-4 \
    peek_char/1-2 print_message/2 put_char/2 read/1-2 read_line_to_codes/2 read_line_to_string/2 read_term/2-3 \
    see/1 seen/0 set_input/1 set_output/1 set_stream/2 shell/1-2 sleep/1 spy/1 statistics/0-2 tab/2 tell/1 \
    told/0 trace/0 with_output_to/2 write/2 write_canonical/2 write_term/3 writeln/2 writeq/2";

const RANDOM: &str = "maybe/0-1 random/1 random/3 random_between/3 random_member/2 random_permutation/2 \
    random_select/3 randseq/3 set_random/1";

const TERMS: &str = "aggregate_all/4 atom_to_term/3 char_type/2 code_type/2 normalize_space/2 numbervars/1 \
    numbervars/3 rational/1 sformat/3 split_string/4 sub_string/5 subsumes_term/2 term_hash/2 term_string/2 \
    term_to_atom/2 unifiable/3";

const COLLECTIONS: &str = "add_nb_set/2-3 add_to_heap/4 assoc_to_keys/2 assoc_to_list/2 assoc_to_values/2 \
    del_assoc/4 empty_assoc/1 empty_heap/1 empty_nb_set/1 gen_assoc/3 get_assoc/3 get_dict/3 get_from_heap/4 \
    heap_size/2 heap_to_list/2 list_to_assoc/2 list_to_heap/2 put_assoc/4 put_dict/4 rb_empty/1 rb_insert/4 \
    rb_insert_new/4 rb_lookup/3 rb_new/1 singleton_heap/3 transitive_closure/2 vertices_edges_to_ugraph/3";

const CONSTRAINTS: &str = "#=/2 #\\=/2 #</2 #>/2 #=</2 #>=/2 #<==>/2 #==>/2 #<==/2 #\\//2 #/\\/2 #\\/1-2 {}/1 \
    all_different/1 all_distinct/1 global_cardinality/2 indomain/1 ins/2 labeling/2 tuples_in/2";

/// Whether a list such as `halt/0-1 throw/1` has this predicate.
pub fn is_listed(list: &str, name: &str, arity: usize) -> bool {
    let mut entries = list.split_whitespace().filter_map(|entry| entry.rsplit_once('/'));
    entries.any(|(listed, arities)| {
        let (least, most) = arities.split_once('-').unwrap_or((arities, arities));
        listed == name && least.parse().is_ok_and(|n| arity >= n) && most.parse().is_ok_and(|n| arity <= n)
    })
}

/// Whether a call of this predicate would change a theory's clauses.
pub fn changes_clauses(name: &str, arity: usize) -> bool {
    is_listed(CHANGING, name, arity)
}

/// Whether this is one of SWI-Prolog's own predicates that a theory cannot call here.
pub fn is_unsupported_builtin(name: &str, arity: usize) -> bool {
    let lists = [CHANGING, STATE, CONTROL, OUTSIDE, RANDOM, TERMS, COLLECTIONS, CONSTRAINTS];
    lists.iter().any(|list| is_listed(list, name, arity))
}
