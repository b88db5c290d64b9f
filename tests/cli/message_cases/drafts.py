"""The contracts for an agent's draft. Their reader is a model, so each value is as JSON has it."""

from messages import GONE, Pack, Tree

# fmt: off
SCHEDULE = Tree.example("schedule_draft_good.json")
case = Pack("schedule_draft", SCHEDULE).case
case("SDR-001", {"tasks.2.id": "B"}, at="tasks.2.id", row=["tasks[2]", "tasks[1]"], there="the id 'B'", should="its own")
case("SDR-002", {"tasks.3.depends_on.0": "Z"}, at="tasks.3.depends_on.0", row="'D'", there="names 'Z'", should="correct or remove it")
case("SDR-003", {"tasks.1.depends_on.1": "D"}, at="tasks.1.depends_on.1", there="B -> D -> B", should="remove one of these links")
case("SDR-004", {"tasks.3.depends_on.1": "B"}, at="tasks.3.depends_on.1", row="'D'", there="second FS link from 'B'", should="keep one")
case("SDR-005", {"tasks.4.depends_on.0.lag_days": -2}, at="tasks.4.depends_on.0.lag_days", row="'D'", there="lag_days is -2", should="at least -1")
case("SDR-006", {"tasks.2.depends_on": []}, at="tasks.2", row="'C'", there="no predecessor", should="add the task that it follows")
case("SDR-007", {"tasks.6.depends_on.0": GONE}, at="tasks.2", row="'C'", there="nothing depends on", should=["add it to the depends_on", "'H'"])
case("SDR-008", {f"tasks.{each}.duration_days": 0 for each in range(8)}, at="tasks", there="duration_days 0", should="give the work its durations")
case("SDR-009", {"tasks.3.depends_on.0": "Z"}, at="tasks.3.id", row="'D'", there="cannot be worked out", should="links are sound")
case("SDR-010", {"tasks.1.end": "2027-03-05"}, at="tasks.1.end", row="'B'", there="end 2027-03-05", should="2027-03-04")
case("SDR-011", {"tasks.2.total_float_days": 3}, at="tasks.2.total_float_days", row="'C'", there="is 3", should="must be 17")
case("SDR-012", {"tasks.2.critical": True}, at="tasks.2.critical", row="'C'", there="is true", should="must be false")
case("SDR-013", {"end": "2027-04-12"}, at="end", there="2027-04-12", should="must be 2027-04-09")
case("SDR-014", {"resources.1": {"id": "builders", "capacity": 2}}, at="resources.1.id", there="the id 'builders'", should="its own")
case("SDR-015", {"tasks.1.resource": "diggers"}, at="tasks.1.resource", row="'B'", there="'diggers'", should="'builders'")
case("SDR-016", {"tasks.1.crew_size": GONE}, at="tasks.1", row="'B'", there="no crew_size", should="add it")
case("SDR-017", {"tasks.3.crew_size": 5}, at="tasks.3.crew_size", row=["'C'", "'D'"], there=["need 7", "2027-03-05"], should="capacity is 6")
case("SDR-018", {"tasks.7.crew_size": 2}, at="tasks.7.crew_size", row="'H'", there="crew_size is 2", should="remove the crew")
case("SDR-019", {"tasks.1.name": "Task 2"}, at="tasks.1.name", row="'B'", there="'Task 2'", should="say what the work is")
case("SDR-020", {"tasks.7.depends_on.0": {"id": "G", "type": "SS"}}, at="tasks.6", row="'G'", there="ends after the last milestone, 'H'", should="as an FS link")

case("SHAPE-001", {"tasks.1.duration": 4, "tasks.1.duration_days": GONE}, at="tasks.1.duration", there="'duration' is unknown", should="rename it to 'duration_days'")
case("SHAPE-002", {"tasks.1.name": GONE}, at="tasks.1", there="missing", should="name")
case("SHAPE-003", {"tasks.1.duration_days": "4"}, at="tasks.1.duration_days", there="text ('4')", should="write 4")
case("SHAPE-004", {"project": "TBC"}, at="project", there="placeholder 'TBC'", should="what it really is")
case("SHAPE-005", {"holidays.1": "2027-03-26"}, at="holidays.1", there="'2027-03-26' twice", should="give it once")

SET = {"start": "2027-03-01", "deadline": "2027-04-09", "working_days": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"],
       "holidays": ["2027-03-26"], "capacities": {"builders": 6}, "must_include": ["roof"], "longest_task_days": 8}
case = Pack("schedule_draft", SCHEDULE, vars=SET).case
case("SDR-030", {"start": "2027-03-08"}, at="start", there="2027-03-08", should="must be 2027-03-01")
case("SDR-031", {"tasks.5.duration_days": 8}, at="tasks", there="2027-04-12", should=["by 2027-04-09", "'F'"])
case("SDR-032", {"working_days": ["monday", "sunday"]}, at="working_days", there="'sunday'", should="'friday'")
case("SDR-033", {"holidays.0": GONE}, at="holidays", there="lacks 2027-03-26", should="add it")
case("SDR-034", {"resources.0.capacity": 9}, at="resources.0.capacity", row="'builders'", there="capacity 9", should="must be 6")
case("SDR-035", {"tasks.1.resource": GONE}, at="tasks.1", row="'B'", there="no resource", should="'builders'")
case("SDR-036", {"tasks.5.name": "Cladding"}, at="tasks", there="no task's name holds 'roof'", should="add that work")
case("SDR-037", {"tasks.4.duration_days": 9}, at="tasks.4.duration_days", row="'E'", there="is 9", should="at most 8")
case("SDR-038", {"tasks.7.not_before": "2027-04-12"}, at="tasks.7.not_before", row="'H'", there="2027-04-12", should="2027-04-09")

ESTIMATE = Tree.example("estimate_draft_good.json")
SLAB = "'Concrete slab, 150 mm'"
case = Pack("estimate_draft", ESTIMATE).case
case("EDR-001", {"items.1.amount": 2000}, at="items.1.amount", row=SLAB, there="is 2000", should=["must be 1920.00", "30 x 64"])
case("EDR-002", {"subtotals.0.amount": 2400}, at="subtotals.0.amount", row="'Groundworks'", there="is 2400", should="must be 2400.63")
case("EDR-003", {"subtotals.1": GONE}, at="subtotals", row="'Structure'", there="has none", should="the amount 5200.00")
case("EDR-004", {"subtotals.1.section": "Frame"}, at="subtotals.1.section", there="no line is in the section 'Frame'", should="spell it as the lines do")
case("EDR-005", {"subtotals.1.section": "Groundworks"}, at="subtotals.1.section", there="the section 'Groundworks'", should="its own")
case("EDR-006", {"direct_cost": 7600}, at="direct_cost", there="is 7600", should="must be 7600.63")
case("EDR-007", {"markups.0.on.0": "Profit"}, at="markups.0.on", row="'Overhead'", there="'Profit'", should="only 'direct_cost' and the markups above")
case("EDR-008", {"markups.0.amount": 600}, at="markups.0.amount", row="'Overhead'", there="is 600", should=["must be 608.05", "8% of 7600.63"])
case("EDR-009", {"total": 8600}, at="total", there="is 8600", should="must be 8619.11")
case("EDR-010", {"items.3": ESTIMATE.root["items"][1]}, at="items.3.description", row=SLAB, there="repeats items[1]", should="remove it")
case("EDR-011", {"items.1.rate": 0}, at="items.1.rate", row=SLAB, there="the rate 0", should="its real quantity and rate")
case("EDR-011", {"items.1.quantity": 0}, at="items.1.quantity", row=SLAB, there="the quantity 0", should="its real quantity and rate")
case("EDR-012", {"items.1.unit": "TBD"}, at="items.1.unit", there="unit is 'TBD'", should="what it really is")
case("EDR-013", {"items.1.description": "Subtotal"}, at="items.1.description", there="'Subtotal' is a sum", should="remove the line")
case("EDR-014", {"markups.0.name": "direct_cost"}, at="markups.0.name", there="'direct_cost' is taken", should="another name")
case("EDR-015", {"markups.0.percent": -8}, at="markups.0.percent", row="'Overhead'", there="is -8", should="0 or more")
case("EDR-016", {"currency": "euro"}, at="currency", there="'euro'", should="a code such as USD")

SET = {"currency": "EUR", "markups": {"Overhead": 8, "Profit": 5}, "markups_on": {"Profit": ["direct_cost", "Overhead"]}, "ceiling": 9000, "must_include": ["timber"]}
case = Pack("estimate_draft", ESTIMATE, vars=SET).case
case("EDR-030", {"currency": "USD"}, at="currency", there="'USD'", should="must be 'EUR'")
case("EDR-031", {"markups.1.percent": 7}, at="markups.1.percent", row="'Profit'", there="percent 7", should="must be 5")
case("EDR-032", {"markups.1": GONE}, at="markups", there="lacks ['Profit']", should="add each")
case("EDR-033", {"markups.1.on.1": GONE}, at="markups.1.on", row="'Profit'", there="is ['direct_cost']", should="['direct_cost', 'Overhead']")
case("EDR-034", {"items.2.rate": 6200}, at="total", there=["9753.11", "753.11 above"], should="ceiling of 9000")
case("EDR-035", {"items.2.description": "Steel frame"}, at="items", there="holds 'timber'", should="add that work")

AUDIT = Tree.example("audit_draft_good.json")
case = Pack("audit_draft", AUDIT).case
case("ADR-001", {"findings.1.id": "F1"}, at="findings.1.id", row="findings[1]", there="the id 'F1'", should="its own")
case("ADR-002", {"findings.1.area": "Yard"}, at="findings.1.area", row="'F2'", there="'Yard'", should="'Store'")
case("ADR-003", {"summary.medium": 2}, at="summary.medium", there="medium 2", should="medium 1")
case("ADR-004", {"findings.2": AUDIT.root["findings"][0] | {"id": "F3"}}, at="findings.0.description", there="more than once in 'Scaffold'", should="keep one")
case("ADR-005", {"findings.1.corrective_action": "Monitor"}, at="findings.1.corrective_action", row="'F2'", there="'Monitor'", should="what will be done")
case("ADR-006", {"findings.1.owner": "Everyone"}, at="findings.1.owner", row="'F2'", there="'Everyone'", should="name the person or the role")
case("ADR-007", {"findings.1.due": "2027-06-01"}, at="findings.1.due", row="'F2'", there="2027-06-01", should="from 2027-03-10 to 2027-04-09")
case("ADR-008", {"findings.0.evidence": "Done"}, at="findings.0.evidence", row="'F1'", there="'Done'", should="what shows that it is closed")
case("ADR-009", {"findings.0.closed_on": "2027-03-12"}, at="findings.0.closed_on", row="'F1'", there="2027-03-12", should="2027-03-10 or earlier")
case("ADR-010", {"findings.1.closed_on": "2027-03-10"}, at="findings.1.closed_on", row="'F2'", there="closed_on is 2027-03-10", should="remove the date")
case("ADR-011", {"findings.1.description": "Finding 2"}, at="findings.1.description", row="'F2'", there="'Finding 2'", should="say what was found")
case("ADR-012", {"inspected.2": "Not inspected"}, at="inspected.2", there="'Not inspected' is no area", should="name one that was inspected")

case = Pack("audit_draft", AUDIT, vars={"date": "2027-03-10", "must_inspect": ["Welfare cabin"]}).case
case("ADR-030", {"date": "2027-03-11"}, at="date", there="2027-03-11", should="must be 2027-03-10")
case("ADR-031", {"inspected.2": GONE}, at="inspected", there="lacks 'Welfare cabin'", should="inspect it")
