"""builtin:safety_audit, builtin:corrective_actions and builtin:osha_300a."""

from messages import GONE, Pack, Sheet, Tree

# fmt: off
CUTTING = "'F-02' (Dry cutting of blocks without extraction)"
EDGE = "'F-01' (No edge protection on the mezzanine)"
case = Pack("safety_audit", Sheet.example("safety_good.csv")).case
case("SAF-002", {"D5": ""}, at="D5", row=CUTTING, there="'Status' is blank", should="filled in")
case("SAF-003", {"A5": "F-01"}, at="A5", row=["row 5", "row 4"], there="'Ref' 'F-01'", should="its own")
case("SAF-004", {"C5": "Urgent"}, at="C5", row=CUTTING, there="'Severity' is 'Urgent'", should="critical, high, medium or low")
case("SAF-005", {"D5": "Parked"}, at="D5", row=CUTTING, there="'Status' is 'Parked'", should="open, in progress, resolved or closed")
case("SAF-006", {"B5": ""}, at="B5", row="'F-02'", there="'Finding' is blank", should="filled in")
case("SAF-2-001", {"B5": "TBC"}, at="B5", row="'F-02'", there="'Finding' is the placeholder 'TBC'", should="filled in")
case("AUD-SAF-001", {"E5": ""}, at="E5", row=CUTTING, there="no 'Corrective action'", should="say what will be done")
case("AUD-SAF-001", {"E5": "TBD"}, at="E5", row=CUTTING, there="'TBD'", should="say what will be done")
case("AUD-SAF-002", {"D4": "Resolved"}, at="A4", row=EDGE, there="no column headed 'Resolution note'", should="say what was done")

case = Pack("safety_audit", Tree.example("safety_good.json")).case
case("SAF-001", {"site": "TBD"}, at="site", there="site is the placeholder 'TBD'", should="filled in")
case("AUD-SAF-900", {"findings.0.status": ["open"]}, at="findings.0.status", there="status is a list", should="must be text")

case = Pack("corrective_actions", Sheet.example("corrective_actions_good.csv"), flags=("--as-of", "2027-03-15")).case
case("CAR-001", {"D3": ""}, at="D3", row=CUTTING, there="'Severity' is blank", should="filled in")
case("CAR-001", {"H": GONE}, at="A2", row=EDGE, there="no column headed 'Status'", should="add it")
case("CAR-002", {"A3": "F-01"}, at="A3", row=["row 3", "row 2"], there="'Ref' 'F-01'", should="its own")
case("CAR-003", {"C3": "Often"}, at="C3", row=CUTTING, there="likelihood is 'Often'", should="rare, unlikely, possible, likely, almost certain, or its number")
case("CAR-003", {"D3": "Nasty"}, at="D3", row=CUTTING, there="severity is 'Nasty'", should="minor, moderate, major")
case("CAR-004", {"E3": "Low"}, at="E3", row=CUTTING, there="given as Low", should="gives high")
case("CAR-004", {"E3": "6"}, at="E3", row=CUTTING, there="given as 6", should="the score 12")
case("CAR-005", {"F3": "Critical"}, at="F3", row=CUTTING, there="residual risk is Critical", should="at or below the risk, High")
case("CAR-006", {"I3": ""}, at="I3", row=CUTTING, there="owner is not given", should="name who")
case("CAR-006", {"I3": "Everyone"}, at="I3", row=CUTTING, there="'Everyone'", should="name who")
case("CAR-007", {"K3": "12 Mar 2027"}, at="K3", row=CUTTING, there=["due on 12 Mar 2027", "open on 15 Mar 2027"], should="close it")
case("CAR-007", {"K3": ""}, at="K3", row=CUTTING, there="no due date", should="give it a due date")
case("CAR-008", {"K3": "1 Jun 2027"}, at="K3", row=CUTTING, there="1 Jun 2027", should=["30 days", "by 7 Apr 2027"])
case("CAR-009", {"L2": ""}, at="L2", row=EDGE, there="no date", should="the day on which it was closed")
case("CAR-009", {"L2": "2 Apr 2027"}, at="L2", row=EDGE, there="2 Apr 2027", should="15 Mar 2027 or earlier")
case("CAR-009", {"L2": "2 Feb 2027"}, at="L2", row=EDGE, there="2 Feb 2027", should="1 Mar 2027 or later")
case("CAR-010", {"M2": "n/a"}, at="M2", row=EDGE, there="'n/a'", should="what shows that it is closed")
case("CAR-011", {"N2": "Site manager"}, at="N2", row=EDGE, there="'Site manager'", should="someone other than its owner")
case("CAR-011", {"N": GONE}, at="A2", row=EDGE, there="no column headed 'Verified by'", should="someone other than its owner")
case("CAR-012", {"G3": "Training, PPE"}, at="G3", row=CUTTING, there="only Training, PPE", should="a control beyond training")
case("CAR-2-001", {"J3": "18 Mar 2027"}, at="J3", row=CUTTING, there="18 Mar 2027", should="15 Mar 2027 or earlier")
case("CAR-2-002", {"I2": ""}, at="I2", row=EDGE, there="no real owner", should="name who")
case("CAR-2-003", {"F1": "Action", "F3": ""}, at="F3", row=CUTTING, there="action is missing", should="say what will be done")

SHOP, SITE = "'Fabrication shop' (row 2)", "'Site works' (row 3)"
case = Pack("osha_300a", Sheet.example("osha_300a_good.csv")).case
case("OSH-001", {"M3": ""}, at="M3", row=SITE, there="'Poisonings' is blank", should="filled in")
case("OSH-002", {"H2": "96.5"}, at="H2", row=SHOP, there="'Days away' is 96.5", should="a whole number")
case("OSH-003", {"J2": "20"}, at="J2", row=SHOP, there=["22 cases by outcome", "23 by type"], should="the same")
case("OSH-004", {"H2": "3"}, at="H2", row=SHOP, there="3 days away", should="at least 7")
case("OSH-004", {"H4": "3"}, at="H4", row="'Head office'", there="3 days away", should="must be 0")
case("OSH-005", {"C3": "1,785,000"}, at="C3", row=SITE, there="1,785,000 hours", should="below 744,600")
case("OSH-006", {"C3": "17,850"}, at="C3", row=SITE, there=["17,850 hours", "210"], should="more than 500")
case("OSH-007", {"P3": "2.5"}, at="P3", row=SITE, there="TRIR is 2.5", should="3.36")
case("OSH-008", {"Q3": "2.5"}, at="Q3", row=SITE, there="DART is 2.5", should="1.12")
case("OSH-009", {"Q3": "4.5"}, at="Q3", row=SITE, there="DART is 4.5", should="at most the TRIR of 3.36")
case("OSH-2-001", {"H3": "200"}, at="H3", row=SITE, there="200 days away", should="at most 180")
case("OSH-2-001", {"I2": "2,100"}, at="I2", row=SHOP, there="2,196 days", should="at most 2,160")
case("OSH-2-002", {"I2": "2"}, at="I2", row=SHOP, there="2 days of restriction", should="at least 5")
