% Reads a theory, and writes each of its mutants as a file.

:- module(files, [read_theory/3, mutant/2, write_mutant/5]).

:- use_module(edits).

read_theory(File, Text, Sources) :-
    read_file_to_string(File, Text, []),
    setup_call_cleanup(open_string(Text, In), read_sources(In, Sources), close(In)).

read_sources(In, Sources) :-
    read_term(In, Clause, [variable_names(Names), subterm_positions(Position)]),
    (   Clause == end_of_file
    ->  Sources = []
    ;   arg(1, Position, From),
        character_count(In, To),
        Sources = [source(Clause, Names, From-To)|Rest],
        read_sources(In, Rest)
    ).

mutant(Sources, mutant(Edit, Printed, Span, Clauses)) :-
    append(Earlier, [source(Clause, Names, Span)|Later], Sources),
    distinct(Edited, ( edit(Clause, Names, Edit, Edited), Edited \=@= Clause )),
    printed(Edited, Names, Printed),
    % What is judged is what the file says.
    term_string(Reread, Printed),
    append(Earlier, [source(Reread, _, _)|Later], Changed),
    findall(Each, member(source(Each, _, _), Changed), Clauses).

printed(Clause, Names, Text) :-
    copy_term(Clause-Names, Copy-Bindings),
    maplist(show_as_name, Bindings),
    term_variables(Copy, Anonymous),
    maplist(=('$VAR'('_')), Anonymous),
    with_output_to(string(Lines), portray_clause(current_output, Copy, [numbervars(true)])),
    split_string(Lines, "", "\n", [Text]).

show_as_name(Name = '$VAR'(Name)).

% The last argument says what was edited, and where.
write_mutant(Folder, Number, Text, mutant(Edit, Printed, From-To, _),
             _{file:Name, edit:Edit, clause:Printed, first_line:First, last_line:Last}) :-
    sub_string(Text, 0, From, _, Before),
    sub_string(Text, To, _, 0, After),
    format(atom(Name), '~d.pl', [Number]),
    directory_file_path(Folder, Name, File),
    setup_call_cleanup(open(File, write, Out), format(Out, '~s~s~s', [Before, Printed, After]), close(Out)),
    line_count_of(Before, First),
    line_count_of(Printed, Lines),
    Last is First + Lines - 1.

line_count_of(Text, Count) :-
    split_string(Text, "\n", "", Lines),
    length(Lines, Count).
