from npcraft.cli.meters import log_lines


def lines_of(reports, total):
    """`reports` are pairs of the time in seconds and the battles done."""
    lines, now = [], 0.0
    update = log_lines("Playing", lines.append, lambda: now)
    for seconds, done in reports:
        now = seconds
        update(done, total, "battles")
    return lines


def test_a_quick_job_leaves_a_log_alone():
    assert lines_of([(second, second) for second in range(10)], 9) == []


def test_a_slow_job_logs_the_time_left_ever_more_rarely():
    assert lines_of([(second, second) for second in range(135)], 3_700) == [
        "Playing: 10 of 3,700 battles, about 1 h 2 min left",
        "Playing: 30 of 3,700 battles, about 1 h 1 min left",
        "Playing: 70 of 3,700 battles, about 1 h 0 min left",
        "Playing: 130 of 3,700 battles, about 1 h 0 min left",
    ]


def test_the_pace_leaves_out_starting_up_and_resumed_work():
    assert lines_of([(8, 900), (12, 904)], 950) == ["Playing: 904 of 950 battles, about 46 s left"]


def test_without_a_total_there_is_no_time_left():
    assert lines_of([(1, 1), (20, 1_500)], None) == ["Playing: 1,500 battles"]
