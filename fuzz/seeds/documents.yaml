---
usual: &usual {crew_size: 3, depends_on: []}
dated: &dated {start: 2027-01-04, end: 2027-01-08}
tasks:
  - {<<: [*usual, *dated], id: A, "<<": text}
--- # nothing
...
%TAG !core! tag:yaml.org,2002:
---
!core!merge <<: {project: Depot}
---
