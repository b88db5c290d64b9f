project: Shed
tasks:
  - {id: A, name: Slab, start: 2027-03-05, end: 2027-03-01, crew_size: 4}
