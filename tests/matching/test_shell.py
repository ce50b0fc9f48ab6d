import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.matching.shell import operative_texts

SEPARATED = {
    "git push && gh pr create": ["git push", "gh pr create"],
    "a; b || c & d\ne |& f": ["a", "b", "c", "d", "e", "f"],
    "make\r\ngit push\r\n": ["make", "git push"],
    "a | b | c\nd > f\n": ["a", "b", "c", "d > f"],
    "git status\n\\ls -l": ["git status", "\\ls -l"],
    "git commit \\\n  -m x": ["git commit \\\n  -m x"],
    "git commit -m 'a; b' -m \"c | d\"": ["git commit -m 'a; b' -m \"c | d\""],
    r"find . -exec rm {} \; && ls": [r"find . -exec rm {} \;", "ls"],
    "make # then; git push\nls": ["make", "ls"],
    "ls é; ls 日本; ls é": ["ls é", "ls 日本"],
    "": [],
}
NOT_OPERATIVE = {
    'echo "make it"': [],
    "A=1; B=(x y) C+=2; export D=3; cd x; . ./env; mkdir -p y": [],
    "[ -f x ] && [[ -n $a && b < c ]] && (( i < 2 && j ))": [],
    "git log | grep 'git push'": ["git log"],
    "grep x f | sort |\n  /usr/bin/head -1; cat f": ["grep x f", "cat f"],
    "ls | (sort) && wc f": ["ls", "wc f"],
    "ls || grep x f": ["ls", "grep x f"],
    "ls | sed s/-i/b/ | sed -n 1p": ["ls"],
    "ls | sed -Ei.bak s/a/b/ f": ["ls", "sed -Ei.bak s/a/b/ f"],
    "ls | sed --in-place 1d f": ["ls", "sed --in-place 1d f"],
    "sed 1d f": ["sed 1d f"],
    "/bin/echo a; sudo mkdir b; echo>f": [],
    "./test; bin/test": ["./test", "bin/test"],
}
REDIRECTED = {
    "cd x && make > log 2>&1 | tail": ["make > log 2>&1"],
    "make &> log &": ["make &> log"],
    "2> log >out git push": ["2> log >out git push", "git push"],
    "{ make; } > log; (ls) 2>&1": ["make", "ls"],
    "bc <<< 1\nls": ["bc <<< 1", "ls"],
}
HERE_DOCUMENTS = {
    "cat <<EOF > f && git add f\nmake $(rm x)\nEOF\nls": ["cat <<EOF > f", "git add f", "ls"],
    "cat <<'EOF' | grep x; git push\nit's\nEOF": ["cat <<'EOF'", "git push"],
    "cat <<-END\n\tmake\n\tEND\nls": ["cat <<-END", "ls"],
    "cat <<EOF\r\nmake\r\nEOF\r\nls": ["cat <<EOF", "ls"],
    "cat <<EOF\n  EOF\nmake\nEOF\nls": ["cat <<EOF", "ls"],
    "diff <<A 3<<B\na\nA\nb\nB\nls": ["diff <<A 3<<B", "ls"],
    "git commit -m \"$(cat <<'EOF'\nDon't :)\nEOF\n)\" && git push": [
        "git commit -m \"$(cat <<'EOF'\n)\"",
        "git push",
        "cat <<'EOF'",
    ],
    'echo "$(cat <<EOF\nmake\nEOF)"; ls': ["ls", "cat <<EOF"],
    "echo $(cat <<EOF\nmake\nEOF\nls)": ["cat <<EOF", "ls"],
    "eval 'cat <<EOF\nmake\nEOF\nls'": ["cat <<EOF", "ls"],
    "eval 'cat <<EOF\nmake\nEOF'": ["cat <<EOF"],
    "echo $((1 << n )) 'a <<b c'\nls": ["ls"],
    "echo '<<EOF'\nls\ncat <<EOF\nmake\nEOF": ["ls", "cat <<EOF"],
}
NESTED = {
    "echo $(git push) `make` `ls`": ["git push", "make", "ls"],
    'X=$(make) Y="${Z:-$(ls | wc)}"': ["make", "ls"],
    "echo '$(make)' \"\\$(ls)\"": [],
    "diff <(ls a) >(tee b)": ["diff <(ls a) >(tee b)", "ls a", "tee b"],
    "[[ -n $(git status) ]]": ["git status"],
    "for f in $(ls) make; do git add $f; done": ["git add $f", "ls"],
    "for ((i=0; i<3; i++)); do make; done": ["make"],
    "ls | while read f; do grep x $f; done < list": ["ls", "grep x $f"],
    "if ! make; then a; elif b; then c; else d; fi": ["make", "a", "b", "c", "d"],
    "case $x in make|b) git push;; *) ls;; esac": ["git push", "ls"],
    "f() { make; }; function g { ls; }; f": ["make", "ls", "f"],
    "eval 'git push;' make": ["git push", "make"],
    "sh -c 'cd x && make' name": ["sh -c 'cd x && make' name", "make"],
    '/bin/bash -lc "ls \\"a; b\\""': ['/bin/bash -lc "ls \\"a; b\\""', 'ls "a; b"'],
    "bash -eo pipefail -c make": ["bash -eo pipefail -c make", "make"],
    "bash run.sh -c make": ["bash run.sh -c make"],
}
CUT_SHORT = {
    'git add . && git commit -m "a; make…': ["git add .", 'git commit -m "a; make…'],
    "git commit -m 'a; make…": ["git commit -m 'a; make…"],
    "git commit -m \"$(cat <<'EOF'\nmake it…": ["git commit -m \"$(cat <<'EOF'", "cat <<'EOF'"],
    "cat > f <<EOF\nmake\ngit pu": ["cat > f <<EOF"],
    "for f in a; do git add $f": ["git add $f"],
    "if make; then git push": ["make", "git push"],
    'echo "$(git push': ["git push"],
    "bash -c 'make; git pu": ["bash -c 'make; git pu", "make", "git pu"],
    "make &&": ["make"],
    ") make; fi; ls": ["make", "ls"],
    "ls \ud800": ["ls ?"],
}
CASES = SEPARATED | NOT_OPERATIVE | REDIRECTED | HERE_DOCUMENTS | NESTED | CUT_SHORT


@pytest.mark.parametrize("command", CASES, ids=ascii)
def test_a_command_gives_its_operative_parts(command):
    assert list(operative_texts(command)) == CASES[command]


@pytest.mark.parametrize(
    "prefix",
    [
        "A=1 B='x y'",
        "sudo -u deploy",
        "sudo -Eu deploy --",
        "sudo -uroot",
        "sudo --user deploy --preserve-env",
        "doas -u root",
        "/usr/bin/env -i -u HOME A=1",
        "nice -n 5",
        "nice -5",
        "time -p",
        "command",
        "exec -a name",
        "xargs -I{}",
        "xargs -0 -I {} -n 1",
        "stdbuf -oL -e 0",
        "ionice -c 3",
        "timeout 30",
        "timeout -k 5 --signal KILL $LIMIT",
        "A=1 nohup sudo timeout 1m unbuffer env B=2",
    ],
)
def test_a_part_is_tried_again_from_its_program_word(prefix):
    assert operative_texts(f"{prefix} git push -u") == (f"{prefix} git push -u", "git push -u")
    assert operative_texts(f"{prefix} echo git push") == ()


def test_a_wrapper_that_wraps_nothing_is_the_program():
    assert operative_texts("env | sort; sudo -v") == ("env", "sudo -v")


PARTS = ["git push", "make -j 2 > log 2>&1", "ls 'a; b'", 'gh pr view "$n | x"', "rm -- é*"]
LEAVES = st.sampled_from(
    [(part, {part}) for part in PARTS] + [("echo 'git gc'", set()), ("A=1", set())]
)
ENCLOSURES = [
    "( {} )",
    "{{ {}; }}",
    "echo $( {} )",
    'X="$( {} )"',
    "true <( {} )",
    "{} | sort | head -1",
    "if true; then {}; fi",
    "for f in a b; do {}; done",
    "while read x\ndo\n{}\ndone",
    "case $x in a|b) {} ;; esac",
    "true <<EOF\nit's $(git gc)\nEOF\n{}",
]
SEPARATORS = ["; ", " && ", " || ", "\n", " & ", " # it's done\n"]


def composed(scripts):
    def enclose(template, script):
        return template.format(script[0]), script[1]

    def join(first, separator, second):
        return first[0] + separator + second[0], first[1] | second[1]

    enclosed = st.builds(enclose, st.sampled_from(ENCLOSURES), scripts)
    return enclosed | st.builds(join, scripts, st.sampled_from(SEPARATORS), scripts)


SCRIPTS = st.recursive(LEAVES, composed, max_leaves=8)


@given(SCRIPTS)
def test_a_composed_script_gives_exactly_the_parts_that_went_into_it(script):
    text, parts = script
    assert set(operative_texts(text)) == parts


@given(SCRIPTS, st.integers(0, 200))
def test_cutting_a_script_short_keeps_the_parts_before_it(script, length):
    assert operative_texts(f"cd x && npm test; {script[0][:length]}")[0] == "npm test"


@settings(max_examples=200)
@given(st.text("ab \n\t;&|()<>{}[]$`'\"\\#=-é\0", max_size=40))
def test_any_text_gives_distinct_parts_that_are_not_blank(text):
    texts = operative_texts(text)
    assert len(set(texts)) == len(texts)
    assert all(part.strip() for part in texts)


@pytest.mark.parametrize(
    "middle",
    [
        pytest.param("python -c '" + "f(a | b);\n" * 20_000 + "'", id="string"),
        pytest.param("cat <<EOF\n" + "x $y " * 40_000 + "\nEOF", id="here-document"),
        pytest.param('ls "a\nmake" # it\'s\n' * 1_000, id="lines"),
        pytest.param("a" + "|cat" * 5_000, id="pipes"),
        pytest.param(('echo "$(' + "a|" * 2_000 + 'a)"\n') * 2, id="quoted-pipes"),
        pytest.param(")" * 10_000, id="brackets"),
        pytest.param("( " * 3_000 + "ls" + " )" * 3_000, id="subshells"),
    ],
)
def test_the_parts_around_a_huge_one_are_found(middle):
    texts = operative_texts(f"git add .\n{middle}\ngit push")
    assert {"git add .", "git push"} <= set(texts)
    assert len(texts) <= 3


def test_deeply_nested_substitutions_are_read():
    assert operative_texts("echo $(" * 100 + "git push" + ")" * 100) == ("git push",)


def test_threads_get_the_same_parts():
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(operative_texts.__wrapped__, [*CASES] * 4)
    assert [list(texts) for texts in results] == [*CASES.values()] * 4


def test_every_real_commit_is_found_though_many_are_cut_short(conversations):
    rows = map(json.loads, (conversations / "reviews.jsonl").read_text().splitlines())
    commits = [row["text"] for row in rows if row["lane"] == "command"]
    commits = [command for command in commits if "git commit" in command]
    assert len(commits) > 30
    for command in commits:
        assert any(text.startswith("git commit") for text in operative_texts(command))


def test_importing_the_module_does_not_load_the_parser():
    code = "import sys, alias_tui.matching.shell; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
