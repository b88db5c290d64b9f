// The bundled policies, by the names that people know them by.

export const PACKS_BY_GROUP: Record<string, Record<string, string>> = {
  Schedules: {
    dcma14: "Schedule quality (DCMA 14 points)",
    schedule_review: "Review of a schedule update",
    schedule: "Schedule: dates, links and crews",
  },
  Costs: {
    budget: "Budget or cost forecast",
    estimate: "Estimate or priced bill",
    pay_application: "Pay application",
    earned_value: "Earned value report",
    workbook: "Formulas of any workbook",
  },
  Safety: {
    safety_audit: "Safety audit",
    corrective_actions: "Corrective actions or risk register",
    osha_300a: "OSHA Form 300A",
  },
  "An agent's work": {
    schedule_draft: "Draft of a schedule",
    estimate_draft: "Draft of an estimate",
    audit_draft: "Draft of a safety audit",
    task_plan: "Plan of tasks",
    code_change: "Change to code",
  },
};

export const PACK_TITLES: Record<string, string> = Object.assign(
  {},
  ...Object.values(PACKS_BY_GROUP),
);
