<?xml version="1.0"?>
<Project xmlns="http://schemas.microsoft.com/project">
<Name>Job</Name><CalendarUID>1</CalendarUID><StatusDate>2027-03-04T17:00:00</StatusDate>
<Calendars><Calendar><UID>1</UID><Exceptions><Exception><TimePeriod><FromDate>2027-03-26T00:00:00</FromDate><ToDate>2027-03-29T23:59:00</ToDate></TimePeriod><DayWorking>0</DayWorking></Exception></Exceptions></Calendar></Calendars>
<Tasks>
<Task><UID>1</UID><Name>Task 1</Name><Start>2027-03-01T08:00:00</Start><Finish>2027-03-05T17:00:00</Finish><Duration>PT40H0M0S</Duration><RemainingDuration>PT40H0M0S</RemainingDuration></Task>
<Task><UID>2</UID><Name>Task 2</Name><Start>2027-03-04T08:00:00</Start><Finish>2027-03-12T17:00:00</Finish><PredecessorLink><PredecessorUID>1</PredecessorUID><Type>1</Type><LinkLag>50</LinkLag><LagFormat>19</LagFormat></PredecessorLink></Task>
<Task><UID>3</UID><Name>Task 3</Name><Start>2027-03-04T08:00:00</Start><Finish>2027-03-12T17:00:00</Finish><Manual>1</Manual><PredecessorLink><PredecessorUID>1</PredecessorUID></PredecessorLink></Task>
<Task><UID>4</UID><Name>Task 4</Name><Start>2027-03-04T08:00:00</Start><Finish>2027-03-12T17:00:00</Finish><ActualStart>2027-03-04T08:00:00</ActualStart><PredecessorLink><PredecessorUID>1</PredecessorUID></PredecessorLink></Task>
<Task><UID>5</UID><Name>Task 5</Name><Start>2027-03-04T08:00:00</Start><Finish>2027-03-12T17:00:00</Finish><RemainingDuration>PT8H0M0S</RemainingDuration><PredecessorLink><PredecessorUID>1</PredecessorUID><LinkLag>4800</LinkLag></PredecessorLink></Task>
<Task><UID>6</UID><Name>Task 6</Name><Start>2027-03-04T08:00:00</Start><Finish>2027-03-12T17:00:00</Finish><Active>0</Active><PredecessorLink><PredecessorUID>1</PredecessorUID></PredecessorLink></Task>
</Tasks></Project>
