"""Formulas of two to five variables, from the Feynman lectures and from first courses.

The Feynman numbering and ranges follow Udrescu and Tegmark (2020). Of formulas that differ only in
their variables' names, one is kept.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import sympy

SAMPLE_SEED = 1963
USUAL_RANGE = (1.0, 5.0)


@dataclass(frozen=True)
class Formula:
    """A law to be recovered, and where to sample it."""

    name: str
    text: str
    unusual_ranges: dict[str, tuple[float, float]]

    @cached_property
    def expression(self) -> sympy.Expr:
        return sympy.sympify(self.text)

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        names = sorted(map(str, self.expression.free_symbols))
        return {name: self.unusual_ranges.get(name, USUAL_RANGE) for name in names}

    @cached_property
    def function(self) -> Callable[..., float]:
        return sympy.lambdify(list(self.ranges), self.expression)


def _formula(name: str, text: str, **ranges: tuple[float, float]) -> Formula:
    return Formula(name, text, ranges)


LOW, MID, FAST, UNIT = (1.0, 2.0), (1.0, 3.0), (3.0, 10.0), (0.0, 1.0)

FEYNMAN = (
    _formula("I.6.20", "exp(-(x/s)**2/2)/(sqrt(2*pi)*s)", x=MID, s=MID),
    _formula("I.6.20b", "exp(-((x-u)/s)**2/2)/(sqrt(2*pi)*s)", x=MID, u=MID, s=MID),
    _formula("I.8.14", "sqrt((x2-x1)**2+(y2-y1)**2)"),
    _formula("I.10.7", "m/sqrt(1-v**2/c**2)", v=LOW, c=FAST),
    _formula("I.12.1", "mu*n"),
    _formula("I.12.2", "q1*q2/(4*pi*eps*r**2)"),
    _formula("I.12.4", "q/(4*pi*eps*r**2)"),
    _formula("I.12.11", "q*(f+b*v*sin(a))"),
    _formula("I.13.4", "m*(u**2+v**2+w**2)/2"),
    _formula("I.13.12", "g*m1*m2*(1/r2-1/r1)"),
    _formula("I.14.3", "m*g*z"),
    _formula("I.14.4", "k*x**2/2"),
    _formula("I.15.3x", "(x-u*t)/sqrt(1-u**2/c**2)", x=(5, 10), u=LOW, c=(3, 20), t=LOW),
    _formula("I.15.3t", "(t-u*x/c**2)/sqrt(1-u**2/c**2)", c=FAST, u=LOW),
    _formula("I.15.10", "m*v/sqrt(1-v**2/c**2)", v=LOW, c=FAST),
    _formula("I.16.6", "(u+v)/(1+u*v/c**2)"),
    _formula("I.18.4", "(m1*r1+m2*r2)/(m1+m2)"),
    _formula("I.18.12", "r*f*sin(a)", a=(0, 5)),
    _formula("I.18.14", "m*r*v*sin(a)"),
    _formula("I.24.6", "m*(w**2+w0**2)*x**2/4", m=MID, w=MID, w0=MID, x=MID),
    _formula("I.25.13", "q/c"),
    _formula("I.26.2", "asin(n*sin(a))", n=UNIT),
    _formula("I.27.6", "1/(1/d1+n/d2)"),
    _formula("I.29.16", "sqrt(x1**2+x2**2-2*x1*x2*cos(a1-a2))"),
    _formula("I.30.3", "i0*sin(n*a/2)**2/sin(a/2)**2"),
    _formula("I.30.5", "asin(w/(n*d))", w=LOW, d=(2, 5)),
    _formula("I.32.5", "q**2*a**2/(6*pi*eps*c**3)"),
    _formula("I.34.8", "q*v*b/p"),
    _formula("I.34.10", "w/(1-v/c)", v=LOW, c=FAST),
    _formula("I.34.14", "w*(1+v/c)/sqrt(1-v**2/c**2)", v=LOW, c=FAST),
    _formula("I.37.4", "i1+i2+2*sqrt(i1*i2)*cos(d)"),
    _formula("I.38.12", "eps*h**2/(pi*m*q**2)"),
    _formula("I.39.11", "p*v/(g-1)", g=(2, 5)),
    _formula("I.41.16", "h*w**3/(pi**2*c**2*(exp(h*w/(k*t))-1))"),
    _formula("I.44.4", "n*k*t*log(v2/v1)"),
    _formula("I.47.23", "sqrt(g*p/rho)"),
    _formula("I.48.20", "m*c**2/sqrt(1-v**2/c**2)", v=LOW, c=FAST),
    _formula("I.50.26", "x*(cos(w*t)+a*cos(w*t)**2)", x=MID, w=MID, t=MID, a=MID),
    _formula("II.2.42", "k*(t2-t1)*a/d"),
    _formula("II.6.11", "p*cos(a)/(4*pi*eps*r**2)", p=MID, a=MID, eps=MID, r=MID),
    _formula("II.6.15b", "3*p*cos(a)*sin(a)/(4*pi*eps*r**3)", p=MID, a=MID, eps=MID, r=MID),
    _formula("II.8.7", "3*q**2/(20*pi*eps*d)"),
    _formula("II.11.3", "q*f/(m*(w0**2-w**2))", q=MID, f=MID, m=MID, w0=(3, 5), w=LOW),
    _formula("II.11.20", "n*p**2*f/(3*k*t)"),
    _formula("II.11.27", "n*a*eps*f/(1-n*a/3)", n=UNIT, a=UNIT, eps=LOW, f=LOW),
    _formula("II.11.28", "1+n*a/(1-n*a/3)", n=UNIT, a=UNIT),
    _formula("II.15.4", "-m*b*cos(a)"),
    _formula("II.21.32", "q/(4*pi*eps*r*(1-v/c))", v=LOW, c=FAST),
    _formula("II.24.17", "sqrt(w**2/c**2-pi**2/d**2)", w=(4, 6), c=LOW, d=(2, 4)),
    _formula("II.35.18", "n/(exp(m*b/(k*t))+exp(-m*b/(k*t)))", n=MID, m=MID, b=MID, k=MID, t=MID),
    _formula("II.35.21", "n*m*tanh(m*b/(k*t))"),
    _formula("II.37.1", "m*b*(1+x)"),
    _formula("II.38.14", "y/(2*(1+s))"),
    _formula("III.4.32", "1/(exp(h*w/(2*pi*k*t))-1)"),
    _formula("III.8.54", "sin(2*pi*u*t/h)**2", u=LOW, t=LOW, h=(1, 4)),
    _formula("III.10.19", "m*sqrt(bx**2+by**2+bz**2)"),
    _formula("III.14.14", "i0*(exp(q*v/(k*t))-1)", q=LOW, v=LOW, k=LOW, t=LOW),
    _formula("III.15.12", "2*u*(1-cos(k*d))"),
    _formula("III.17.37", "b*(1+x*cos(a))"),
    _formula("III.19.51", "-m*q**4/(8*eps**2*h**2*n**2)"),
)

# From first courses in physics, chemistry, biology and engineering. The search was tuned on them.
TEXTBOOK = (
    _formula("range of a throw", "v**2*sin(2*a)/g", a=(0.1, 1.4)),
    _formula("path of a throw", "x*tan(a)-g*x**2/(2*v**2*cos(a)**2)", a=(0.2, 1.2), v=(3, 8)),
    _formula("Atwood machine", "g*(m1-m2)/(m1+m2)"),
    _formula("slope with friction", "g*(sin(a)-mu*cos(a))", a=(0.1, 1.4), mu=UNIT),
    _formula("vis-viva", "sqrt(g*m*(2/r-1/a))", r=MID, a=(2, 5)),
    _formula("conic orbit", "p/(1+e*cos(a))", e=(0, 0.8), a=(0, 6)),
    _formula("Kepler, two bodies", "2*pi*sqrt(a**3/(g*(m1+m2)))"),
    _formula("rocket with gravity", "u*log(m0/m1)-g*t", m0=FAST, m1=MID),
    _formula("damped oscillation", "x*exp(-b*t)*cos(w*t)", b=(0.1, 1), t=(0, 3), w=MID),
    _formula("damped frequency", "sqrt(k/m-b**2/(4*m**2))", k=(2, 6), b=(0.5, 2.5)),
    _formula("Bernoulli", "p+rho*v**2/2+rho*g*h"),
    _formula("Poiseuille", "pi*r**4*(p1-p2)/(8*eta*d)", r=MID),
    _formula("Stokes settling", "2*g*r**2*(rho1-rho2)/(9*eta)"),
    _formula("water waves", "sqrt(g*k*tanh(k*h))", k=(0.2, 2), h=(0.2, 2)),
    _formula("van der Waals", "r*t/(v-b)-a/v**2", v=(2, 5), b=(0.1, 1)),
    _formula("radiative exchange", "s*a*(t1**4-t2**4)"),
    _formula("Newton cooling", "u+(t0-u)*exp(-k*t)", k=(0.1, 1), t0=FAST),
    _formula("Otto efficiency", "1-r**(1-g)", r=(2, 10), g=(1.1, 1.7)),
    _formula("Maxwell speeds", "sqrt(2/pi)*v**2*exp(-v**2/(2*a**2))/a**3", v=(0.5, 4), a=MID),
    _formula("charging capacitor", "v*(1-exp(-t/(r*c)))", r=MID, c=MID),
    _formula("series impedance", "sqrt(r**2+(w*h-1/(w*c))**2)", w=(0.5, 2), h=MID, c=(0.3, 2)),
    _formula("field of a loop", "mu*i*r**2/(2*(r**2+z**2)**(3/2))"),
    _formula("coaxial capacitance", "2*pi*eps*d/log(b/a)", a=LOW, b=FAST),
    _formula("normal reflectance", "((n1-n2)/(n1+n2))**2"),
    _formula("Compton shift", "w/(1+w*(1-cos(a))/m)", a=(0, 3)),
    _formula("Lennard-Jones", "4*e*((s/r)**12-(s/r)**6)", s=(0.8, 1.1), r=(1, 1.6)),
    _formula("competitive inhibition", "v*s/(k*(1+i/j)+s)"),
    _formula("Nernst", "e-r*t*log(q)/n"),
    _formula("logistic growth", "k/(1+a*exp(-r*t))", r=(0.2, 1.5), t=(0, 5)),
    _formula("cantilever", "p*x**2*(3*d-x)/(6*e*i)", x=MID, d=(3, 5)),
    _formula("elastic collision", "((m1-m2)*u1+2*m2*u2)/(m1+m2)"),
    _formula("physical pendulum", "2*pi*sqrt((i+m*d**2)/(m*g*d))"),
    _formula("conical pendulum", "2*pi*sqrt(d*cos(a)/g)", a=(0.1, 1.2)),
    _formula("driven oscillator", "f/sqrt((w0**2-w**2)**2+b**2*w**2)", w0=MID, w=MID, b=LOW),
    _formula("fall with drag", "m*g*(1-exp(-b*t/m))/b", b=(0.2, 2)),
    _formula("rolling downhill", "g*sin(a)/(1+i/(m*r**2))", a=(0.1, 1.4), r=LOW),
    _formula("catenary", "a*(cosh(x/a)-1)", x=(0.5, 4)),
    _formula("Doppler, both moving", "f*(c+u)/(c-v)", c=(4, 10), u=MID, v=LOW),
    _formula("lensmaker", "(n-1)*(1/r1-1/r2)", n=(1.2, 2)),
    _formula("single slit", "i0*(sin(pi*d*x)/(pi*d*x))**2", d=(0.5, 1.5), x=(0.1, 1.5)),
    _formula("Rydberg", "r*z**2*(1/n1**2-1/n2**2)", n1=MID, n2=(3, 8)),
    _formula("Rutherford", "q**2/(16*e**2*sin(a/2)**4)", a=(0.5, 3)),
    _formula("charged disc", "s*(1-z/sqrt(z**2+r**2))/(2*eps)"),
    _formula("low-pass filter", "v/sqrt(1+(w*r*c)**2)", w=(0.2, 2), r=LOW, c=(0.3, 2)),
    _formula("power in a load", "v**2*r/(r+s)**2"),
    _formula("phase of a coil", "atan(w*h/r)", w=(0.2, 2)),
    _formula("adiabatic work", "(p1*v1-p2*v2)/(g-1)", g=(1.2, 1.7)),
    _formula("Clausius-Clapeyron", "p*exp(-h*(1/t2-1/t1))", t1=(2, 5), t2=(2, 5)),
    _formula("entropy of a gas", "c*log(t2/t1)+r*log(v)"),
    _formula("heat through a wall", "a*(t1-t2)/(1/h+d)"),
    _formula("Fermi-Dirac", "1/(exp((e-u)/t)+1)", t=(0.5, 2)),
    _formula("Morse potential", "d*(1-exp(-a*(r-s)))**2", a=(0.5, 1.5), r=(1, 4), s=LOW),
    _formula("second-order kinetics", "a/(1+k*a*t)", k=(0.1, 1)),
    _formula("Hill, two sites", "v*s**2/(k**2+s**2)"),
    _formula("Ricker", "n*exp(r*(1-n/k))", r=(0.2, 2), k=(2, 5)),
    _formula("compound growth", "p*(1+r)**t", r=(0.02, 0.5), t=(1, 10)),
    _formula("Venturi", "a*sqrt(2*p/(rho*(1-b**4)))", b=(0.2, 0.75)),
    _formula("Manning", "a*r**(2/3)*sqrt(s)/n"),
    _formula("hollow shaft", "16*t*d/(pi*(d**4-b**4))", d=(3, 5), b=LOW),
    _formula("principal stress", "(x+y)/2+sqrt((x-y)**2/4+t**2)"),
)

# Written without sight of the search, and for scoring only.
HELD_OUT = (
    _formula("stopping distance", "v*t+v**2/(2*mu*g)", mu=(0.2, 1)),
    _formula("pulling a sledge", "f*(cos(a)+mu*sin(a))/m-mu*g", f=FAST, a=(0.1, 1.4), mu=UNIT),
    _formula("ballistic pendulum", "(m1+m2)*sqrt(2*g*h)/m1"),
    _formula("loss in a sticking collision", "m1*m2*(u1-u2)**2/(2*(m1+m2))"),
    _formula("Hohmann burn", "sqrt(mu/r1)*(sqrt(2*r2/(r1+r2))-1)", r1=LOW, r2=FAST),
    _formula("critical damping", "(a+b*t)*exp(-w*t)", w=(0.2, 1.5), t=(0, 3)),
    _formula("slider and crank", "r*cos(a)+sqrt(d**2-r**2*sin(a)**2)", r=LOW, d=(3, 5), a=(0, 6)),
    _formula("capillary rise", "2*s*cos(a)/(rho*g*r)", a=(0.1, 1.4)),
    _formula("specific energy of a channel", "y+q**2/(2*g*y**2)", y=(0.5, 3)),
    _formula("hydraulic jump", "y*(sqrt(1+8*f**2)-1)/2"),
    _formula("density across a shock", "(g+1)*m**2/((g-1)*m**2+2)", g=(1.1, 1.7)),
    _formula("Thiem well", "2*pi*k*(h2-h1)/log(r2/r1)", r1=LOW, r2=FAST),
    _formula("Sutherland viscosity", "a*t**(3/2)/(t+s)"),
    _formula("isentropic temperature", "t*(p2/p1)**((g-1)/g)", p1=LOW, p2=FAST, g=(1.1, 1.7)),
    _formula("diffusing pulse", "m*exp(-x**2/(4*d*t))/sqrt(4*pi*d*t)", x=(0, 4), d=(0.5, 2), t=MID),
    _formula("Wheatstone bridge", "v*(r2/(r1+r2)-r4/(r3+r4))"),
    _formula("MOSFET, triode region", "k*((v-u)*d-d**2/2)", v=(4, 8), u=LOW, d=(0.2, 2)),
    _formula("field of a finite wire", "mu*i*d/(2*pi*r*sqrt(d**2+4*r**2))"),
    _formula("thermionic emission", "a*t**2*exp(-w/(k*t))", k=MID, t=MID),
    _formula("path in a thin film", "2*d*sqrt(n**2-sin(a)**2)", n=(1.2, 2), a=(0.1, 1.4)),
    _formula("Fabry-Perot", "i0/(1+f*sin(d/2)**2)", d=(0, 6)),
    _formula("two spaced lenses", "f1*f2/(f1+f2-d)", f1=(2, 5), f2=(2, 5), d=(0.5, 3)),
    _formula("Yukawa potential", "-g**2*exp(-m*r)/r", m=(0.2, 1.5), r=(0.5, 3)),
    _formula(
        "daughter nuclide", "n*a*(exp(-a*t)-exp(-b*t))/(b-a)", a=(0.1, 0.8), b=MID, t=(0.2, 4)
    ),
    _formula("Debye-Huckel, extended", "-a*z**2*sqrt(i)/(1+b*sqrt(i))", z=MID, i=(0.05, 1), b=MID),
    _formula("free energy of mixing", "r*t*(x*log(x)+(1-x)*log(1-x))", x=(0.05, 0.95)),
    _formula("competing species", "r*n*(1-(n+a*m)/k)", r=(0.2, 2), a=(0.2, 1.5), k=FAST),
    _formula("loan payment", "p*r/(1-(1+r)**(-n))", r=(0.02, 0.5), n=(2, 10)),
    _formula("thick cylinder", "p*a**2*(1+b**2/r**2)/(b**2-a**2)", a=LOW, r=(2, 3), b=(3, 5)),
    _formula("von Mises, plane stress", "sqrt(x**2-x*y+y**2+3*t**2)"),
)

SETS = {
    "held-out": HELD_OUT,
    "development": (*FEYNMAN, *TEXTBOOK),
    "feynman": random.Random(SAMPLE_SEED).sample(FEYNMAN, len(FEYNMAN))[1::2],  # half, for speed
}
