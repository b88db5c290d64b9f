# NAME.toml is the newest edition. Earlier ones are listed here too, as editions/NAME@N.toml.
policy_files = files(
  'budget.toml',
  'corrective_actions.toml',
  'dcma14.toml',
  'earned_value.toml',
  'estimate.toml',
  'osha_300a.toml',
  'pay_application.toml',
  'safety_audit.toml',
  'schedule.toml',
  'task_plan.toml',
)
